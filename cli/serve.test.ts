import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { packageFile } from "../base/package.js";
import { colorHexWat } from "../testing/color-hex-solutions.js";
import { hasSystemProgram } from "../testing/system-program.js";

const MAIN = packageFile("dist/cli/main.js");

test("requests are answered once each and concurrently, and a bad line or a cancel stops nothing else", async () => {
  const server = spawn(process.execPath, [MAIN, "serve", "--no-cache"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exited = once(server, "exit");
  const answers = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const send = (message) =>
    server.stdin.write(`${typeof message === "string" ? message : JSON.stringify(message)}\r\n`);
  const ask = async (message) => {
    send(message);
    return JSON.parse((await answers.next()).value);
  };
  const small = { task: "color-hex", language: "wat", source: colorHexWat() };
  const long = {
    id: "long",
    task: "sinf",
    language: "wasm",
    source: readFileSync(packageFile("tasks/sinf/v1/frozen/given.wasm"), "base64"),
  };

  send(long);
  expect(await ask({ id: 1, ...small })).toMatchObject({
    id: 1,
    verdict: "proven",
    feedback: expect.stringContaining("score +"),
  });
  expect(await ask(long)).toMatchObject({ id: "long", error: expect.stringContaining("still unanswered") });
  expect(await ask({ id: "long", cancel: true })).toEqual({ schema: 1, id: "long", cancelled: true });

  send({ id: "unknown", cancel: true });
  send("");
  expect(await ask("{ not json")).toMatchObject({ id: null, exitCode: 2 });
  expect(await ask({ id: 2, ...small, quik: true })).toMatchObject({
    id: 2,
    error: expect.stringContaining("quik"),
  });
  expect(await ask({ id: 3, ...small, task: "nothing" })).toMatchObject({
    id: 3,
    error: expect.stringContaining("no task"),
  });

  const last = ask({ id: 1, ...small, quick: true });
  server.stdin.end();
  expect(await last).toMatchObject({ id: 1, verdict: "screened", reward: 1 });
  expect([(await answers.next()).done, (await exited)[0]]).toEqual([true, 0]);
});

test.skipIf(!hasSystemProgram("python3", spawnSync("python3", ["--version"]).status === 0))(
  "the Python example runs",
  async () => {
    const { stdout } = await promisify(execFile)("python3", [
      packageFile("examples/serve.py"),
      process.execPath,
      MAIN,
    ]);
    expect(stdout.trim().split("\n").sort()).toEqual([
      "right: proven, reward 1.00",
      "unfinished: rejected, reward 0.00",
      "upper case: wrong, reward 0.00",
    ]);
  },
);

test("each bad line gets one error with code 2, and a request under way keeps its only answer", async () => {
  // The heap is far smaller than the longest line.
  const server = spawn(process.execPath, ["--max-old-space-size=200", MAIN, "serve", "--no-cache"], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const output = text(server.stdout);
  const exited = once(server, "exit");
  const small = { task: "color-hex", language: "wat", source: colorHexWat(), quick: true };
  const line = (message) => `${JSON.stringify(message)}\n`;
  const pieces = [
    line({ id: "busy", ...small }) +
      line({ id: "busy", cancel: "yes" }) +
      line({ id: "busy", ...small, cancel: true }),
    `{"id":${"[".repeat(20_000)}${"]".repeat(20_000)}}\n`,
    `{"id":"wide","source":[${"{},".repeat(10_000_000)}0]}\n`,
    line({ id: "nul", ...small, task: "color\0hex" }),
    line({ id: "name", ...small, task: "a".repeat(5000) }),
    line({ id: "flag", ...small, cancel: false }),
    line({ id: "big", ...small, source: '"[,'.repeat(2 ** 20) }),
    '{"id":"huge","task":"color-hex","source":"',
    ...Array(600).fill(Buffer.alloc(2 ** 20, "x")),
    '"}\n',
    line({ id: "last", ...small }).trimEnd(),
  ];
  await pipeline(pieces, server.stdin);

  const answers = (await output).trimEnd().split("\n").map(JSON.parse);
  expect(answers.map(({ id, verdict, exitCode }) => `${id}: ${verdict ?? exitCode}`).sort()).toEqual([
    "big: rejected",
    "busy: screened",
    "flag: 2",
    "huge: 2",
    "last: screened",
    "name: 2",
    "nul: 2",
    ...Array(3).fill("null: 2"),
    "wide: 2",
  ]);
  expect(answers.find(({ id }) => id === "huge").error).toContain("over the limit of 32 MiB");
  expect((await exited)[0]).toBe(0);
});
