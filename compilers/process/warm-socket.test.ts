import { chmodSync, mkdirSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { RULES_1 } from "../../rules/versions.js";
import { temporaryFolder } from "../../testing/cli.js";
import { processesWith } from "../../testing/processes.js";
import { until } from "../../testing/run-rig.js";
import { Compiler } from "../compiler.js";
import { textSource } from "../source.js";
import { warmSocketPath } from "./warm-socket.js";

describe.runIf(process.platform === "linux")("the warm compiler", () => {
  let temporary: string;
  let sockets: string;
  const compilers = () => processesWith(`${sockets}/`);

  beforeEach(() => {
    temporary = temporaryFolder();
    sockets = join(temporary, `jbench-${process.getuid()}`);
    vi.stubEnv("TMPDIR", temporary);
    vi.stubEnv("JBENCH_WARM", "1");
  });
  afterEach(async () => {
    vi.unstubAllEnvs();
    rmSync(temporary, { recursive: true });
    await until(() => compilers().length === 0);
  });

  async function expectToCompile(options = { warm: true }, meanwhile = () => {}) {
    const compiler = new Compiler({ cache: null, ...options });
    const compiling = compiler.compile(textSource("wat", "(module (memory 1))"), RULES_1);
    await meanwhile();
    expect((await compiling).module).toHaveLength(13);
    compiler.close();
  }

  async function warmUp() {
    await expectToCompile();
    await until(() => readdirSync(sockets).some((name) => !name.includes(".")));
    expect(compilers()).toHaveLength(1);
    return compilers()[0];
  }

  test("serves later callers, several at once, and ends when its socket goes", async () => {
    const pid = await warmUp();
    await Promise.all([expectToCompile(), expectToCompile(), expectToCompile()]);
    expect(compilers()).toEqual([pid]);
  });

  test("is replaced after it was killed", async () => {
    const pid = await warmUp();
    process.kill(pid, "SIGKILL");
    await until(() => compilers().length === 0);
    expect(await warmUp()).not.toBe(pid);
  });

  test("is replaced when it does not answer, and then ends by itself", async () => {
    const pid = await warmUp();
    process.kill(pid, "SIGSTOP");
    await expectToCompile().finally(() => process.kill(pid, "SIGCONT"));
    await until(() => !compilers().includes(pid));
    expect(compilers()).toHaveLength(1);
  });

  test("dying in the middle of a job costs the caller nothing", async () => {
    await expectToCompile({ warm: true }, async () => {
      await until(() => compilers().length > 0);
      process.kill(compilers()[0], "SIGKILL");
    });
  });

  test("is used only when asked for, and JBENCH_WARM=0 turns it off", async () => {
    await expectToCompile({});
    vi.stubEnv("JBENCH_WARM", "0");
    await expectToCompile();
    expect(readdirSync(temporary)).toEqual([]);
  });

  test("listens in no folder that others can enter or redirect", async () => {
    symlinkSync(temporaryFolder(), sockets);
    expect(warmSocketPath()).toBeUndefined();
    rmSync(sockets);
    mkdirSync(sockets);
    chmodSync(sockets, 0o755);
    await expectToCompile();
    expect(readdirSync(sockets)).toEqual([]);
  });
});
