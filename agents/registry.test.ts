import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, beforeEach, describe, expect, it, vi } from "vitest";
import { UsageError } from "../base/errors.js";
import { writeAtomically } from "../base/files.js";
import { packageFile } from "../base/package.js";
import { jbench, temporaryFolder } from "../testing/cli.js";
import { colorHexWat } from "../testing/color-hex-solutions.js";
import { newPlace, oneTurn } from "../testing/one-turn.js";
import { readPrices } from "./prices.js";
import { createAgent } from "./registry.js";
import { replay } from "./replay.js";

const KEYS = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY", "CODEX_API_KEY", "CLAUDE_CODE_OAUTH_TOKEN"];
const turn = () => ({ ...newPlace(), prompt: "Work." });

beforeEach(() => {
  for (const name of KEYS) vi.stubEnv(name, "");
  vi.stubEnv("JBENCH_LOGINS", temporaryFolder());
});
afterEach(() => vi.unstubAllEnvs());

it.each([
  [{ agent: "claude" }, /no agent "claude".*claude-code/],
  [{ agent: "codex" }, /needs --model/],
  [{ agent: "basic", model: "m", command: "ls" }, /takes no --command/],
  [{ agent: "claude-code", model: "m", effort: "hgih" }, /low, medium, high/],
  [{ agent: "basic", model: "m", baseUrl: "localhost:8080" }, /http:\/\//],
  [{ agent: "basic", model: "m", baseUrl: "https://me:secret@model.test" }, /no password/],
  [{ agent: "basic", model: "m", login: true }, /no subscription login/],
  [{ agent: "basic", model: "m" }, /Set OPENAI_API_KEY/],
  [{ agent: "basic", model: "claude-x" }, /Set ANTHROPIC_API_KEY/],
  [{ agent: "gemini", model: "m" }, /npm install --global @google\/gemini-cli@/],
  [{ agent: "opencode", model: "m" }, /PROVIDER\/MODEL/],
  [{ agent: "opencode", model: "other/m" }, /--base-url/],
  [{ agent: "command", command: "ls", env: ["A=secret"] }, /^(?!.*secret).*only the name/],
  [{ agent: "command", command: "ls", env: ["NOT_SET_ANYWHERE"] }, /Export it/],
  [{ agent: "command", command: "ls", allowHosts: ["*.test"] }, /wildcards/],
  [{ agent: "command", command: "ls", mounts: ["/no/such"] }, /--mount/],
  [{ agent: "command", command: "ls", env: ["HOME"] }, /Leave it out/],
  [{ agent: "command", command: "ls", mounts: ["/"] }, /--sandbox none/],
  [{ agent: "replay", submissions: "/no/such" }, /not a folder/],
])("refuses %j and names the fix", async (options, message) => {
  vi.stubEnv("PATH", temporaryFolder());
  const checked = createAgent(options).then((agent) => agent.check());
  await expect(checked).rejects.toThrow(message);
  await expect(checked).rejects.toBeInstanceOf(UsageError);
});

it("passes in the key or the login, never both", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "the-key");
  vi.stubEnv("CLAUDE_CODE_OAUTH_TOKEN", "the-token");
  const passed = async (login) => {
    const { env } = (await createAgent({ agent: "claude-code", model: "m", login })).launch(turn());
    return Object.values(env).filter((value) => value.startsWith("the-"));
  };
  expect([await passed(false), await passed(true)]).toEqual([["the-key"], ["the-token"]]);
});

it("lets runs that share a rotating login go one at a time", async () => {
  writeAtomically(join(process.env.JBENCH_LOGINS, "codex/.codex/auth.json"), "{}");
  const agent = await createAgent({ agent: "codex", model: "m", login: true });
  const order = [];
  const release = await agent.reserve();
  await expect(agent.reserve(AbortSignal.abort())).rejects.toThrow();
  const releaseSecond = await agent.reserve(undefined, () => {
    order.push("waits");
    release();
  });
  order.push("goes");
  await releaseSecond();
  expect(order).toEqual(["waits", "goes"]);
});

it("keeps the token that a killed run had rotated, and nothing else that it left", async () => {
  const kept = join(process.env.JBENCH_LOGINS, "codex/.codex/auth.json");
  writeAtomically(kept, '{"token":1}');
  const agent = await createAgent({ agent: "codex", model: "m", login: true });
  const { file } = agent.launch(turn()).shared;
  writeAtomically(file, '{"token":2}');
  writeAtomically(join(file, "../notes"), "for the next run");

  const release = await agent.reserve();
  expect([readdirSync(dirname(file)), readFileSync(file, "utf8")]).toEqual([["auth.json"], '{"token":2}']);
  writeFileSync(file, '{"tok');
  await release();
  expect(readFileSync(kept, "utf8")).toBe('{"token":2}');
});

describe("a price file", () => {
  it("of schema 1 is read", () => {
    expect(readPrices(packageFile("agents/fixtures/prices-1.json"))).toEqual({
      "my-model": { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
    });
  });

  it.each([
    ["{", /cannot be read/],
    ['{"schema":2}', /newer jbench/],
    ['{"schema":1,"models":{"m":{"input":-1,"output":1}}}', /models\.m\.input/],
    ['{"schema":1,"models":{"m":{"input":1,"output":1,"cached":1}}}', /cached/],
  ])("%s is refused", (text, message) => {
    const path = join(temporaryFolder(), "prices.json");
    writeFileSync(path, text);
    expect(() => readPrices(path)).toThrow(message);
  });
});

it("replays a folder in order, past a wrong submission, and goes on where it was", async () => {
  const [place, submissions] = [newPlace(), temporaryFolder()];
  await jbench(["init", "color-hex", place.workspace]);
  const steps = async () =>
    (await oneTurn({ adapter: replay, place, submissions })).stdout.match(/(?<=^Scripted step ).*/gm);
  writeFileSync(join(submissions, "10.wat"), "(module)");
  writeFileSync(join(submissions, "2.wat"), colorHexWat({ wrongOn: 0 }));
  expect(await steps()).toEqual(["1 of 2: 2.wat", "2 of 2: 10.wat"]);
  writeFileSync(join(submissions, "11.wat"), "(module) ");
  expect(await steps()).toEqual(["3 of 3: 11.wat"]);
});

it("runs the manual's example of an adapter", async () => {
  const [, source] = /```ts\n(.*?)```/s.exec(readFileSync(packageFile("docs/agents.md"), "utf8"));
  const bin = temporaryFolder();
  writeFileSync(join(bin, "acme.ts"), source);
  const { acme } = await import(join(bin, "acme.ts"));
  const reply = {
    kind: "reply",
    id: "r1",
    chat: "c1",
    model: "acme-1",
    text: "Hello",
    tokensIn: 7,
    tokensOut: 3,
  };
  const lines = [reply, { kind: "done" }].map((line) => `echo '${JSON.stringify(line)}'`);
  writeFileSync(join(bin, "acme"), ["#!/bin/sh", ...lines].join("\n"), { mode: 0o755 });
  vi.stubEnv("PATH", bin);

  const { ending, events } = await oneTurn({ adapter: acme, model: "acme-1" });
  expect(ending).toEqual({ kind: "finished" });
  expect(events).toMatchObject([
    { session: { id: "c1" } },
    { model: "acme-1" },
    { said: { kind: "message", text: "Hello" } },
    { type: "answered" },
    { usage: { tokens: { input: 7, output: 3 } } },
  ]);
});
