import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, it } from "vitest";
import { temporaryFolder } from "../../testing/cli.js";
import { makeRun } from "../../testing/make-run.js";
import { RunRig, shell } from "../../testing/run-rig.js";
import { readRun } from "./read-run.js";
import { readTranscript, transcriptFiles } from "./read-transcript.js";
import { resumeRun } from "./run.js";

const rig = new RunRig();
afterAll(() => rig.grader.close());

const say = (kind, text, rest) => shell.emit({ type: "said", said: { kind, text, ...rest } });
const finish = shell.emit({ type: "end", ending: { kind: "finished" } });
const outline = (run) => [...readTranscript(run)].map(({ kind, text }) => `${kind} ${text.slice(0, 14)}`);
const made = (parts) => readRun(makeRun(temporaryFolder(), parts));

it("puts a submission between its command and that command's output, and seals the messages", async () => {
  const run = await rig.run(
    [
      say("command", "edit", { call: "1" }),
      shell.waitFor("grep -q edit ../messages.jsonl"),
      shell.drop({ padding: 3 }),
      say("output", "edited", { call: "1" }),
      finish,
    ],
    { agent: "streaming" },
  );
  expect(outline(run)).toEqual([
    "prompt Read TASK.md i",
    "command edit",
    "submission solution.wat",
    "output edited",
    "note The run ended:",
  ]);
  expect(transcriptFiles(run).map(({ name }) => name)).toEqual(["transcript.log", "messages.jsonl"]);
  appendFileSync(join(run.folder, "messages.jsonl"), "\n");
  expect(() => outline(run)).toThrow(/messages.jsonl: the file does not have the hash/);
});

it("gives the output of a run without messages whole, in bounded pieces, and untimed", () => {
  const transcript = `${"a line\n".repeat(50_000)}x${"😀".repeat(100_000)}`;
  const entries = [...readTranscript(made({ transcript, submissions: [{ seconds: 1, score: 1 }] }))];
  const output = entries.filter(({ kind }) => kind === "output");
  expect(output.map(({ text }) => text).join("")).toBe(transcript);
  for (const { text, seconds } of output) {
    expect([text.length <= 2 ** 16, text.isWellFormed(), seconds]).toEqual([true, true, null]);
  }
  expect(entries.at(-2)).toMatchObject({ kind: "submission", submission: 1, seconds: 1 });
});

it("gives the ledger's part alone when the transcript was not published", () => {
  const messages = [{ kind: "message", text: "Hello.", seconds: 0 }];
  const run = made({ messages, submissions: [{ seconds: 1, score: 1 }] });
  expect(outline(run)[0]).toBe("message Hello.");
  for (const { path } of transcriptFiles(run)) rmSync(path);
  expect(outline(run)).toEqual(["submission solution.ts", "note The run ended:"]);
});

it.each([
  ["a torn line", (path) => appendFileSync(path, '{"schema":1,"afterR')],
  ["a first part without messages", rmSync],
])("loses nothing when a run is resumed after %s", async (_name, damage) => {
  const folder = join(temporaryFolder(), "run");
  const stop = new AbortController();
  const first = `touch began; echo before; ${shell.waitFor("grep -q before ../messages.jsonl")}`;
  const lines = [
    `if [ ! -e began ]; then ${first}; ${shell.drop({ padding: 3 })}; sleep 1000; fi; echo after`,
  ];
  const onRow = ({ type }) => type === "submitted" && stop.abort();
  await expect(rig.run(lines, { folder }, { signal: stop.signal, onRow })).rejects.toThrow(/aborted/);
  damage(join(folder, "messages.jsonl"));
  const run = await resumeRun(folder, rig.options());
  expect(outline(run).filter((line) => /^(output|submission)/.test(line))).toEqual([
    "output before\n",
    "submission solution.wat",
    "output after\n",
  ]);
});
