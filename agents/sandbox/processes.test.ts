import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterEach, describe, expect, it, vi } from "vitest";
import { packageFile } from "../../base/package.js";
import { temporaryFolder } from "../../testing/cli.js";
import { hasBubblewrap } from "../../testing/isolated.js";
import { newPlace, oneTurn } from "../../testing/one-turn.js";
import { processesWith } from "../../testing/processes.js";
import { filesWith, until } from "../../testing/run-rig.js";
import { command } from "../command.js";
import { chooseSandbox } from "./choose.js";

afterEach(() => vi.unstubAllEnvs());

/** A child, and a daemon that has left its parent, its session and its environment. */
function leftovers() {
  const seconds = `1000.${randomInt(1e12)}`;
  return {
    line: `sleep ${seconds} & (env -i setsid sh -c ': > up; exec sleep ${seconds}' >/dev/null 2>&1 &)
      until [ -e up ]; do sleep 0.05; done`,
    living: () => processesWith(`sleep\0${seconds}`),
  };
}

async function startHarness(turn) {
  const rig = pathToFileURL(packageFile("dist/testing/one-turn.js"));
  const code = `(await import("${rig}")).oneTurn(JSON.parse(process.argv[1]))`;
  const harness = spawn(process.execPath, ["--input-type=module", "-e", code, JSON.stringify(turn)], {
    stdio: "ignore",
  });
  await until(() => existsSync(join(turn.place.workspace, "up")));
  return harness;
}

describe.runIf(process.platform === "linux").each(["none", ...(hasBubblewrap() ? ["bubblewrap"] : [])])(
  "sandbox %s",
  (sandbox) => {
    it("leaves no child or daemon when the agent exits", async () => {
      const { line, living } = leftovers();
      const { ending } = await oneTurn({ sandbox, command: `${line}; exit 7` });
      expect(ending).toMatchObject({ kind: "exited", code: 7 });
      expect(living()).toEqual([]);
    });

    it("leaves none when the harness is killed with SIGKILL", async () => {
      const { line, living } = leftovers();
      const place = newPlace();
      const harness = await startHarness({ sandbox, place, command: `${line}; wait` });
      await until(() => living().length === 2);
      harness.kill("SIGKILL");
      await until(() => living().length === 0 && processesWith(place.home).length === 0);
    });

    it("passes in the prompt and the named variables, and no others", async () => {
      vi.stubEnv("NAMED", "yes");
      vi.stubEnv("UNNAMED", "no");
      const place = newPlace();
      const line = 'cat; echo "|$NAMED|$UNNAMED|$HOME|$(pwd)"; sh -lc "jbench --version"';
      const { stdout } = await oneTurn({ sandbox, place, command: line, env: ["NAMED"] });
      expect(stdout.split("\n")).toEqual([
        `Work.|yes||${place.home}|${place.workspace}`,
        expect.stringMatching(/^\d+\./),
        "",
      ]);
    });

    it.each([
      ["in place", "echo $new > $file", false],
      ["by renaming over the link", "echo $new > $file.tmp; mv $file.tmp $file", false],
      [
        "in place once renaming has failed",
        "echo $new > ~/tmp; mv ~/tmp $file || echo $new > $file; rm -f ~/tmp",
        true,
      ],
    ])("keeps no copy of a shared file that is saved %s", async (_how, save, pinned) => {
      const [place, file] = [newPlace(), join(temporaryFolder(), "login")];
      writeFileSync(file, "token-1");
      const adapter = {
        ...command,
        launch: (...args) => ({ ...command.launch(...args), shared: { file, at: "a/login", pinned } }),
      };
      await oneTurn({
        sandbox,
        place,
        adapter,
        command: `file=~/a/login; new=$(cat $file)-rotated; ${save}`,
      });
      expect(readFileSync(file, "utf8")).toBe("token-1-rotated\n");
      expect(filesWith(place.home, "token-1")).toEqual([]);
    });
  },
);

it.runIf(process.platform === "linux")(
  "clears what survived the harness and its supervisor before the next turn",
  async () => {
    const { line, living } = leftovers();
    const place = newPlace();
    const harness = await startHarness({ place, command: `echo $PPID > supervisor; ${line}; wait` });
    await until(() => living().length === 2);
    harness.kill("SIGSTOP");
    process.kill(Number(readFileSync(join(place.workspace, "supervisor"), "utf8")), "SIGKILL");
    harness.kill("SIGKILL");
    expect(living()).toHaveLength(2);

    let atStart = living();
    const onOutput = () => {
      atStart = living();
    };
    await oneTurn({ place, command: "echo started", hooks: { onOutput } });
    expect(atStart).toEqual([]);
  },
);

it("says so when there is no bubblewrap, or refuses if it was demanded", async () => {
  vi.stubEnv("PATH", temporaryFolder());
  expect(await chooseSandbox()).toMatchObject({
    kind: "none",
    network: "open",
    warning: expect.stringContaining("without a sandbox"),
  });
  await expect(chooseSandbox({ sandbox: "bubblewrap" })).rejects.toThrow(/bubblewrap/);
});
