"""Against the real server, on the warm-up task. `npm test` runs these."""

import asyncio
import multiprocessing
import os
import signal
import sys
import unittest
from unittest import mock

import jbench

TASK = "color-hex"
client = jbench.Client()
GIVEN = client.prompt(TASK, language="wat")["source"]
WAT = {"language": "wat"}
EMPTY = '(module (memory 1) (func (export "run") (param i32 i32) (result i32) i32.const 7))'


def server_of_a_child():
    return client.grade(TASK, GIVEN, quick=True, **WAT)["verdict"], client.server.pid


class Episodes(unittest.TestCase):
    def test_only_a_rise_in_the_best_proven_score_is_paid(self):
        env = jbench.Env(TASK, start="plain", max_turns=5, **WAT)
        prompt, first = env.reset()
        self.assertIn(first["source"].strip(), prompt)
        steps = [
            env.step({"source": text}) for text in (first["source"], EMPTY, GIVEN, first["source"], GIVEN)
        ]
        self.assertEqual([step[1] for step in steps], [0, 0, -first["start_score"], 0, 0])
        self.assertGreater(steps[2][1], 0)
        self.assertEqual([step[2:4] for step in steps], [(False, False)] * 4 + [(False, True)])
        self.assertEqual(steps[1][4]["grade"]["verdict"], "wrong")
        self.assertEqual((steps[3][4]["gain"], steps[3][4]["best_source"]), (steps[2][1], GIVEN))
        self.assertRaisesRegex(jbench.UsageError, "reset", env.step, {"profile": True})
        self.assertEqual(env.reset()[1], first)

    def test_edits_follow_one_another_and_a_mistake_is_feedback(self):
        env = jbench.Env(TASK, **WAT)
        env.reset()
        broken = env.step({"edit": {"old": "(module", "new": "(modul"}})[4]
        self.assertEqual(broken["grade"]["verdict"], "rejected")
        mended = env.step({"edit": {"old": "(modul", "new": "(module"}})[4]
        self.assertEqual((mended["grade"]["verdict"], mended["source"], mended["gain"]), ("proven", GIVEN, 0))
        for action, words, key in [
            ({"edit": {"old": "absent", "new": ""}}, "is not in", "error"),
            ({"edit": {"old": "(", "new": ""}}, "more than once", "error"),
            ({"try": "blue"}, "blue", "error"),
            ({"profile": "no such class"}, "class", "error"),
            ({"try": 255}, "#0000ff", "attempt"),
            ({"profile": True}, "By line", "profile"),
        ]:
            feedback, reward, _, _, info = env.step(action)
            self.assertIn(words, feedback)
            self.assertEqual((reward, key in info, "grade" in info, info["source"]), (0, True, False, GIVEN))
        for action in [{}, "text", {"source": 5}, {"source": "", "profile": True}, {"edit": {"old": ""}}]:
            self.assertRaisesRegex(jbench.UsageError, "no action", env.step, action)

    def test_many_environments_share_one_server(self):
        async def play(number):
            env = jbench.AsyncEnv(TASK, **WAT)
            await env.reset()
            return (await env.step({"try": number}))[4]["attempt"]["actual"]

        async def play_all():
            return await asyncio.gather(*map(play, range(16)))

        pid = client.server.pid
        self.assertEqual(asyncio.run(play_all()), [f"#{number:06x}" for number in range(16)])
        self.assertEqual(client.server.pid, pid)


class Clients(unittest.TestCase):
    def test_draws(self):
        train, test = (jbench.draws(count=1000, split=split) for split in ("train", "test"))
        self.assertEqual(len({*train, *test}), 2000)
        self.assertEqual(len({name.split("@")[0] for name in train}), len(client.tasks()["families"]))
        self.assertRaisesRegex(jbench.UsageError, "no family", jbench.draws, "nothing")

    def test_bytes_and_earlier_sources(self):
        self.assertIn("run", client.grade(TASK, b"\0asm\1\0\0\0")["reason"])
        base = client.grade(TASK, GIVEN.encode(), quick=True, **WAT)["sourceId"]
        self.assertTrue(client.try_input(TASK, base=base, input="1")["right"])
        self.assertEqual(client.profile(TASK, base=base, time_limit=600)["score"], 0)

    def test_a_cancelled_call_frees_its_place(self):
        async def cancel_then_prove():
            own = jbench.AsyncClient()
            source = (await own.prompt("sinf", **WAT))["source"]
            # Enough to take every turn to prove, for minutes.
            calls = [own.grade("sinf", source, **WAT) for _ in range(4)]
            with self.assertRaises(TimeoutError):
                await asyncio.wait_for(asyncio.gather(*calls), 1)
            unseen = GIVEN.rstrip().removesuffix(")") + "(func))"
            return await own.grade(TASK, unseen, **WAT)

        self.assertEqual(asyncio.run(cancel_then_prove())["verdict"], "proven")


class Failures(unittest.TestCase):
    def test_a_request_and_an_episode_outlive_their_server(self):
        env = jbench.Env(TASK, **WAT)
        env.reset()
        pid = client.server.pid
        os.kill(pid, signal.SIGSTOP)
        under_way = client.server.send({"op": "draws"})
        os.kill(pid, signal.SIGKILL)
        self.assertEqual(len(under_way.result()["draws"]), 1)
        self.assertNotEqual(client.server.pid, pid)
        self.assertTrue(env.step({"try": "1"})[4]["attempt"]["right"])

    def test_a_failure_of_the_machine_is_raised_and_takes_no_turn(self):
        env = jbench.Env(TASK, **WAT)
        env.reset()
        client.server.close()
        with mock.patch.dict(os.environ, JBENCH_COMMAND=f"{sys.executable} -c exit(9)"):
            self.assertRaisesRegex(jbench.MachineError, "status 9", env.step, {"source": GIVEN})
        self.assertEqual(env.step({"source": GIVEN})[4]["turn"], 1)

    def test_a_server_that_is_missing_or_is_none(self):
        with mock.patch.dict(os.environ, PATH=""):
            self.assertRaisesRegex(jbench.MachineError, "npm run setup", jbench.Client(jbench.Server()).tasks)
        for command, words in [(["/no/such/jbench"], "did not start"), (["echo"], "no answer")]:
            self.assertRaisesRegex(jbench.MachineError, words, jbench.Client(jbench.Server(command)).tasks)

    def test_a_forked_child_has_its_own_server(self):
        client.draws()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            verdict, pid = pool.apply(server_of_a_child)
        self.assertEqual(verdict, "screened")
        self.assertNotEqual(pid, client.server.pid)
        self.assertEqual(len(client.draws()), 1)
