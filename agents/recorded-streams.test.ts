import { execFileSync } from "node:child_process";
import { appendFileSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { JsonLines } from "../harness/agent/json-lines.js";
import { TurnRecord } from "../harness/agent/turn-record.js";
import { NO_USAGE } from "../harness/agent/usage.js";
import { temporaryFolder } from "../testing/cli.js";
import { endingOfError } from "./endings.js";
import { HomeLogs } from "./home-logs.js";
import { ADAPTERS } from "./registry.js";

/** Reads what a CLI once printed, as if it had then exited with `code`. */
function replay(agent, name, { model, errors = "", lines = Infinity, code = 0 } = {}) {
  const options = { agent, model };
  const reader = ADAPTERS[agent].reader({ home: temporaryFolder() }, options);
  const record = new TurnRecord(options, NO_USAGE);
  const recorded = readFileSync(new URL(`fixtures/${agent}-${name}.jsonl`, import.meta.url));
  const events = [
    ...(reader.readErrors?.(errors) ?? []),
    ...[...new JsonLines().push(recorded)].slice(0, lines).flatMap((line) => [...reader.read(line)]),
  ].flatMap((event) => record.take(event) ?? []);
  const ending = record.mismatch ?? record.ending({ code, signal: null }, true, "");
  return { outcome: ending.cause ?? ending.kind, events };
}

it.each([
  ["claude-code", "dead-stream", "dead-stream"],
  ["claude-code", "rate-limit", "rate-limited"],
  ["claude-code", "bad-key", "credentials"],
  ["claude-code", "over-budget", "over-budget"],
  ["codex", "truncated", "truncated"],
  ["codex", "dead-stream", "dead-stream"],
  ["codex", "rate-limit", "rate-limited"],
  ["codex", "bad-key", "credentials"],
  ["gemini", "empty-reply", "empty-reply"],
  ["gemini", "dead-stream", "dead-stream"],
  ["gemini", "bad-key", "credentials", { errors: "  status: 401\n" }],
  ["gemini", "other-model", "wrong-model", { model: "gemini-3-flash-preview" }],
  ["opencode", "empty-reply", "empty-reply"],
  ["opencode", "truncated", "truncated"],
  ["opencode", "truncated", "dead-stream", { lines: 2 }],
  ["opencode", "bad-key", "credentials"],
])("reads %s's recording %s as %s", (agent, name, outcome, options) => {
  expect(replay(agent, name, options).outcome).toBe(outcome);
});

it("counts OpenCode's subagent, and takes a full context that it got over for no failure", () => {
  const { outcome, events } = replay("opencode", "subagent-and-full-context", { code: 1 });
  expect(outcome).toBe("finished");
  expect(events.findLast(({ type }) => type === "usage").usage.tokens.output).toBe(5 * 50);
});

it("does not believe the price that Claude Code guesses for a model that it does not know", () => {
  const { usage } = replay("claude-code", "unknown-price").events.findLast(({ type }) => type === "usage");
  expect(usage).toMatchObject({ tokens: { output: 50 }, costUsd: null, costSource: "unknown" });
});

it("reports the waits of a CLI that retries by itself", () => {
  expect(replay("claude-code", "rate-limit").events.filter(({ type }) => type !== "said")).toEqual([
    { type: "wait", seconds: 1.018, reason: "HTTP 429" },
  ]);
  const errors = "Attempt 2 failed with status 429. Retrying with backoff...";
  expect(replay("gemini", "bad-key", { errors }).events).toEqual([
    { type: "wait", seconds: 10, reason: "HTTP 429" },
  ]);
});

it("waits out a usage limit, but not an empty account", () => {
  expect(endingOfError("You've hit your usage limit. Try again at 3 PM.").kind).toBe("rate-limited");
  expect(endingOfError("insufficient_quota", 429).cause).toBe("credentials");
});

it("follows a CLI's logs line by line, past links and pipes that the agent put among them", () => {
  const [home, outside] = [temporaryFolder(), temporaryFolder()];
  const log = join(home, "logs/a.jsonl");
  mkdirSync(join(home, "logs"));
  writeFileSync(log, '{"n":0}\n');
  writeFileSync(join(outside, "b.jsonl"), '{"n":-1}\n');
  const logs = new HomeLogs(home, "logs").skip();
  symlinkSync(outside, join(home, "logs/folder"));
  symlinkSync(join(outside, "b.jsonl"), join(home, "logs/b.jsonl"));
  execFileSync("mkfifo", [join(home, "logs/c.jsonl")]);
  const after = (text) => {
    appendFileSync(log, text);
    return [...logs.read()].map(({ entry }) => entry.n);
  };
  expect([after('{"n":1}\n{"n"'), after(":2}\n"), after("")]).toEqual([[1], [2], []]);
  expect([...new HomeLogs(home, "logs/folder").read()]).toEqual([]);
});
