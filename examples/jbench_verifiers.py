"""An environment for `verifiers` 0.4: endless draws, a few turns on each, and the proven gain as the reward.

export PYTHONPATH=examples
vf-eval jbench-verifiers -n 8 -m MODEL --client.base-url URL --client.api-key-var NAME --no-push
"""

import itertools
import re
from typing import Literal

import verifiers.v1 as vf
from verifiers.v1.harnesses.null import NullHarnessConfig

import jbench

__all__ = ["JbenchEnv", "JbenchTaskset"]

HOW_TO_ACT = """
End each reply with one action:
<source>the whole new solution</source>
<old>text that occurs once in your last solution</old><new>what replaces it</new>
<try>an input</try>
<profile/>
"""


def action_in(reply: str) -> jbench.Action | None:
    if found := re.findall(r"<source>(.*?)</source>", reply, re.S):
        return {"source": found[-1]}
    if found := re.findall(r"<old>(.*?)</old>\s*<new>(.*?)</new>", reply, re.S):
        return {"edit": {"old": found[-1][0], "new": found[-1][1]}}
    if found := re.findall(r"<try>(.*?)</try>", reply, re.S):
        return {"try": found[-1]}
    return {"profile": True} if "<profile/>" in reply else None


class JbenchTasksetConfig(vf.TasksetConfig):
    family: str | None = None
    split: Literal["train", "test"] = "train"


class JbenchTask(vf.Task[vf.TaskData, vf.State, vf.TaskConfig]):
    pass


class JbenchTaskset(vf.Taskset[JbenchTask, JbenchTasksetConfig]):
    INFINITE = True

    def load(self):
        for first in itertools.count():
            [name] = jbench.draws(self.config.family, split=self.config.split, first=first)
            yield JbenchTask(vf.TaskData(name=name, prompt=None), self.config.task)


class JbenchEnvConfig(vf.EnvConfig):
    # The model only talks, and jbench confines its code, so it needs no sandbox.
    solver: vf.AgentConfig = vf.AgentConfig(
        harness=NullHarnessConfig(id="null"), runtime=vf.SubprocessConfig()
    )
    start: Literal["given", "plain"] = "given"
    turns: int = 8


class JbenchEnv(vf.Env[JbenchEnvConfig]):
    async def run(self, task, agents):
        env = jbench.AsyncEnv(task.data.name, start=self.config.start, time_limit=120)
        prompt, info = await env.reset()
        message = prompt + HOW_TO_ACT
        async with agents.solver.interaction(task) as interaction:
            for _ in range(self.config.turns):
                segment = await interaction.turn(message)
                if segment.terminated:
                    break
                message = HOW_TO_ACT
                if action := action_in(segment.last_reply):
                    message, _, _, _, info = await env.step(action)
        interaction.trace.record_reward("gain", info["gain"], 1.0)
