import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { describe, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../base/package.js";
import { colorHexWat } from "../testing/color-hex-solutions.js";
import { DEAR_COLOR_HEX } from "../testing/dear-solutions.js";
import { until } from "../testing/run-rig.js";

/** Nothing announces a screen. But nothing else here works for two seconds, so by then it is under way. */
async function untilScreening({ pid }) {
  const ticks = () => Number(readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ")[11]);
  const before = ticks();
  await until(() => ticks() > before + 200);
}

describe.skipIf(process.platform !== "linux")("while a dear screen is under way", () => {
  test("serve answers a cancel, and its one thread goes on to the next request", async () => {
    const server = spawn(process.execPath, [packageFile("dist/cli/main.js"), "serve", "--threads", "1"], {
      stdio: ["pipe", "pipe", "inherit"],
    });
    onTestFinished(() => void server.kill("SIGKILL"));
    const exited = once(server, "exit");
    const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
    const ask = async (message) => {
      server.stdin.write(`${JSON.stringify(message)}\n`);
      return JSON.parse((await answers.next()).value);
    };
    const request = { task: "color-hex", language: "wat", quick: true };
    const cheap = { id: "cheap", ...request, source: colorHexWat() };

    expect(await ask(cheap)).toMatchObject({ verdict: "screened" });
    server.stdin.write(`${JSON.stringify({ id: "dear", ...request, source: DEAR_COLOR_HEX })}\n`);
    await untilScreening(server);
    expect(await ask({ id: "dear", cancel: true })).toEqual({ schema: 1, id: "dear", cancelled: true });
    expect(await ask(cheap)).toMatchObject({ id: "cheap", verdict: "screened" });
    server.stdin.end();
    expect((await exited)[0]).toBe(0);
  }, 40_000);
});
