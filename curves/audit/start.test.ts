import { afterAll, expect, test } from "vitest";
import { textSource } from "../../compilers/source.js";
import { Grader } from "../../harness/grading/grader.js";
import { startingSolution } from "../../harness/workspace/workspace.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { temporaryFolder } from "../../testing/cli.js";
import { gradedRun, screenedSolution } from "../../testing/graded-run.js";
import { makeRun } from "../../testing/make-run.js";
import { audit } from "./audit.js";

const grader = new Grader({ cache: temporaryFolder() });
afterAll(() => grader.close());
const task = loadTask("color-hex@1");
const given = { ...task.given, score: 0, cost: task.givenCost };

async function scored(source) {
  const { module } = await grader.compile(source, task.abi.rules);
  const { score, cost } = await grader.screen(task, module);
  return { source, module, score, cost };
}

const realStart = async (start, language) =>
  scored((await startingSolution(task, { start, language })).source);

/** Audits a run in which every hash and score holds. */
async function failures(settings, start, config = {}) {
  const made = await gradedRun(grader, []);
  const run = makeRun(temporaryFolder(), { ...made, settings, start, config });
  return (await audit(run, grader, { mode: "quick" })).failures.join("\n");
}

test.each([
  ["given", "as"],
  ["given", "wat"],
  ["plain", "as"],
  ["plain", "wat"],
])("the real %s start in %s passes", async (start, language) => {
  expect(await failures({ start, language }, await realStart(start, language))).toBe("");
});

test("so does the same code in other words, as another disassembler would write it", async () => {
  const { source } = await realStart("plain", "wat");
  const start = await scored(textSource("wat", `;; Another tool.\n${Buffer.from(source.bytes)}`));
  expect(await failures({ start: "plain", language: "wat" }, start)).toBe("");
});

test.each([
  [
    "the given as the plain start",
    "plain",
    "as",
    () => given,
    "the plain start of color-hex@1, and its source is another",
  ],
  ["the plain start as the given", "given", "as", () => realStart("plain", "as"), "its source is another"],
  [
    "the given as the plain start in WAT",
    "plain",
    "wat",
    () => realStart("given", "wat"),
    "its source is another",
  ],
  [
    "a solution as the given",
    "given",
    "wat",
    () => screenedSolution(grader, { padding: 0 }),
    "its source is another",
  ],
  [
    "another language",
    "plain",
    "c",
    () => realStart("plain", "as"),
    'it is in "as", but the settings say "c"',
  ],
  ...["as", "c"].map((language) => [
    `the plain source in ${language} with the given's module`,
    "plain",
    language,
    async () => ({ ...given, source: (await startingSolution(task, { start: "plain", language })).source }),
    "its module is another",
  ]),
  [
    "the plain module with the given's source",
    "plain",
    "as",
    async () => ({ ...(await realStart("plain", "as")), source: given.source }),
    "its source is another",
  ],
])("%s fails", async (_name, start, language, make, problem) => {
  expect(await failures({ start, language }, await make())).toMatch(
    new RegExp(`run.json, the start: .*${problem}`),
  );
});

test("a watched person may begin anywhere, but a model's run gains nothing by naming a watched folder", async () => {
  expect(await failures({ start: "plain" }, given, { watched: "w", author: "human" })).toBe("");
  expect(await failures({ start: "plain" }, given, { watched: "w", author: "model" })).toContain("the start");
});

test("a copy of the given in a plain-start run must be disclosed, unless the run is older than the flag", async () => {
  const made = await gradedRun(grader, []);
  const start = await realStart("plain", "as");
  const audited = (changes) => {
    const submissions = [{ ...given, seconds: 10, inputsChecked: 2 ** 24 }];
    const settings = { start: "plain", language: "as" };
    const run = makeRun(temporaryFolder(), { ...made, settings, start, submissions, ...changes });
    return audit(run, grader, { mode: "quick" });
  };
  const undisclosed = [expect.stringMatching(/submission 1: it has the code and data of the given/)];
  const events = [{ type: "disclosed", kind: "given-copy", detail: "Submission 1 is a copy." }];
  expect(await audited({ verifierVersion: 2 })).toMatchObject({ failures: undisclosed });
  expect(await audited({ verifierVersion: 2, events })).toMatchObject({ failures: [], notes: [] });
  expect(await audited({ verifierVersion: 1 })).toMatchObject({ failures: [], notes: undisclosed });
});
