import { expect, it } from "vitest";
import { command } from "../../agents/command.js";
import { newPlace, oneTurn } from "../../testing/one-turn.js";
import { processesWith } from "../../testing/processes.js";

/** A command whose JSON lines are events. */
const adapter = { ...command, reader: () => ({ read: (line) => [line] }) };
const say = (event) => `echo '${JSON.stringify(event)}'`;
const FINISH = say({ type: "end", ending: { kind: "finished" } });

it.each([
  [`echo noise; echo '{broken'; printf %s "$(${FINISH})"`, { kind: "finished" }],
  [`head -c 20000000 /dev/zero | tr '\\0' '{'; echo; ${FINISH}`, { kind: "finished" }],
  ["exit 0", { cause: "dead-stream" }],
  [
    `${say({ type: "served", model: "m" })}; kill -9 $$`,
    { cause: "dead-stream", detail: expect.stringContaining("SIGKILL") },
  ],
  [
    "echo unknown flag >&2; exit 2",
    { cause: "agent-error", detail: expect.stringContaining("unknown flag") },
  ],
  [`${FINISH}; exit 1`, { cause: "agent-error" }],
])("judges a turn by its stream and its exit together: %s", async (line, ending) => {
  expect((await oneTurn({ adapter, command: line })).ending).toMatchObject(ending);
});

it("ignores lines of a shape that the adapter does not expect", async () => {
  const careless = { ...command, reader: () => ({ read: (line) => (line.type ? [line] : [line.no.such]) }) };
  const tokens = { input: "many", cacheRead: -1, cacheWrite: 0.5, output: 1 };
  const lines = [
    {},
    { type: "call", id: "a", tokens },
    { type: "session", id: "--help" },
    { type: "new" },
  ].map(say);
  expect(await oneTurn({ adapter: careless, command: [...lines, FINISH].join("; ") })).toMatchObject({
    ending: { kind: "finished" },
    events: [],
  });
});

it("stops an agent as soon as another model answers", async () => {
  const line = `${say({ type: "served", model: "small-1" })}; sleep 1000`;
  expect((await oneTurn({ adapter, command: line, model: "large-1" })).ending).toEqual({
    kind: "failed",
    cause: "wrong-model",
    detail: "The model asked for was large-1, but small-1 was served.",
  });
});

it("ends the agent and passes the error on when the transcript cannot be written", async () => {
  const place = newPlace();
  const onOutput = () => Promise.reject(new Error("disk full"));
  await expect(oneTurn({ command: "yes", place, hooks: { onOutput } })).rejects.toThrow("disk full");
  expect(processesWith(place.home)).toEqual([]);
});

it("kills an agent that ignores the request to stop", async () => {
  const stop = new AbortController();
  const hooks = { signal: stop.signal, onOutput: () => stop.abort() };
  expect((await oneTurn({ command: "trap '' TERM; echo ready; sleep 1000", hooks })).ending).toEqual({
    kind: "stopped",
  });
});
