import { execFileSync } from "node:child_process";
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, brotliDecompressSync, constants, gunzipSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sha256 } from "../../base/hash.js";
import { textSource } from "../../compilers/source.js";
import { Grader, withGrader } from "../../harness/grading/grader.js";
import { modulePath, sourcePath } from "../../harness/run/folder.js";
import { readRun } from "../../harness/run/read-run.js";
import { RULES_1 } from "../../rules/versions.js";
import { copyTask, loadTask } from "../../tasks/machinery/load.js";
import { jbench, temporaryFolder } from "../../testing/cli.js";
import { colorHexWat, RARE_COLOR } from "../../testing/color-hex-solutions.js";
import { gradedRun, screenedSolution } from "../../testing/graded-run.js";
import { forgeRun, type MadeRun, type MadeSubmission, makeRun } from "../../testing/make-run.js";
import { filesUnder } from "../ordinary-files.js";
import { publish } from "../site/publish.js";
import { audit, progressFolderOf } from "./audit.js";

// One grader remembers its own honest work from test to test, which keeps them quick.
const grader = new Grader({ cache: temporaryFolder() });
let honest: MadeRun;
let wrongOnce: Omit<MadeSubmission, "seconds">;
let wrongAlways;

beforeAll(async () => {
  honest = await gradedRun(grader, [{ padding: 20 }, { padding: 10 }, { padding: 0 }]);
  wrongOnce = await screenedSolution(grader, { padding: 10, wrongOn: RARE_COLOR });
  const source = textSource("wat", colorHexWat({ wrongOn: 0 }));
  wrongAlways = { ...wrongOnce, source, ...(await grader.compile(source, RULES_1)) };
});
afterAll(() => grader.close());

/** The honest run, with changes to its second submission. Its hashes all hold. */
function runWithSecond(changes = {}, more = {}) {
  const submissions = honest.submissions.with(1, { ...honest.submissions[1], ...changes });
  return makeRun(join(temporaryFolder(), "run"), { ...honest, submissions, ...more });
}

function edit(path, change) {
  const [before, after] = [readFileSync(path, "utf8"), change(readFileSync(path, "utf8"))];
  expect(after).not.toBe(before);
  writeFileSync(path, after);
}

const editRows = (change) => (run) =>
  edit(join(run, "events.jsonl"), (text) => `${change(text.trimEnd().split("\n")).join("\n")}\n`);

async function failures(path, mode = "full") {
  const report = await audit(path, grader, { mode });
  expect(report.reproduced).toBe(report.failures.length === 0);
  return report.failures.join("\n");
}

test("an honest run reproduces, and each mode proves what it says", async () => {
  const run = runWithSecond();
  for (const [mode, proofs] of Object.entries({ full: 3, best: 2, quick: 0 })) {
    expect(await audit(run, grader, { mode })).toMatchObject({
      reproduced: true,
      checked: { runs: 1, sources: 4, verdicts: 4, proofs },
      notes: [],
    });
  }
});

const best = (run) => readRun(run).submissions[2];
const replaceIn = (row, from, to) => (rows) => rows.with(row, rows.at(row).replace(from, to));
const TAMPERINGS = [
  ["a changed score", editRows(replaceIn(5, '"score":', '"score":1')), /events.jsonl line 6: /],
  ["a changed time", editRows(replaceIn(4, '"seconds":20', '"seconds":19')), /events.jsonl line 5: /],
  ["a changed time in the last row", editRows(replaceIn(-1, ":100,", ":101,")), /events.jsonl line 12: /],
  ["a removed row", editRows((rows) => rows.toSpliced(4, 1)), /events.jsonl line 5: /],
  ["a removed last row", editRows((rows) => rows.slice(0, -1)), /events.jsonl line 12: the row is missing/],
  ["reordered rows", editRows((rows) => rows.with(3, rows[4]).with(4, rows[3])), /events.jsonl line 4: /],
  [
    "reordered last rows",
    editRows((rows) => [...rows.slice(0, -2), rows[11], rows[10]]),
    /events.jsonl line 11: /,
  ],
  ["a changed source", (run) => appendFileSync(sourcePath(run, best(run)), " "), /sources\/\w{64}.wat: /],
  [
    "a changed module",
    (run) => appendFileSync(modulePath(run, best(run).moduleSha256), "\0"),
    /modules\/\w{64}.wasm: /,
  ],
  ["a removed module", (run) => rmSync(modulePath(run, best(run).moduleSha256)), /wasm: the file is missing/],
  [
    "a changed agent",
    (run) => edit(join(run, "run.json"), (text) => text.replace("replay", "codex")),
    /run.json: /,
  ],
  ["a changed transcript", (run) => appendFileSync(join(run, "transcript.log"), "x"), /transcript.log: /],
];

test.each(TAMPERINGS)("%s in a run fails, and names the place", async (_name, tamper, place) => {
  const run = runWithSecond();
  tamper(run);
  expect(await failures(run)).toMatch(place);
});

describe("with every hash recomputed", () => {
  test("a module that is wrong on one input fails by its proof, which only a full audit makes", async () => {
    const run = runWithSecond(wrongOnce);
    expect(await failures(run)).toMatch(
      /submission 2: it is said to be proven.* is wrong on the input 12245997/,
    );
    expect(await failures(run, "best")).toBe("");
  });

  test("--best fails if such a module is behind a reported number", async () => {
    const run = makeRun(temporaryFolder(), { ...honest, submissions: [{ ...wrongOnce, seconds: 1 }] });
    expect(await failures(run, "best")).toContain("submission 1: it is said to be proven");
    expect(await failures(run, "quick")).toBe("");
  });

  test.each([
    [
      "a raised score",
      () => ({ score: honest.submissions[1].score + 1e-9 }),
      "it is said to be proven with score",
    ],
    ["a lowered cost", () => ({ cost: 1 }), "it is said to be proven with score"],
    [
      "another source",
      () => ({ source: textSource("wat", "(module)") }),
      "its source is said to give modules/",
    ],
    [
      "a module that is not its file",
      () => ({ source: textSource("wasm", "x"), toolchain: "?" }),
      "its source",
    ],
    ["a right module called wrong", () => ({ verdict: "wrong" }), "it is said to be wrong, and is screened"],
    [
      "a good source called rejected",
      () => ({ verdict: "rejected" }),
      "its source is said to give no module",
    ],
    [
      "a proof of more inputs than there are",
      () => ({ inputsChecked: 2 ** 32 }),
      "its proof is said to cover",
    ],
  ])("%s fails", async (_name, changes, problem) => {
    expect(await failures(runWithSecond(changes()))).toContain(`events.jsonl, submission 2: ${problem}`);
  });

  test("a head start, a warm-up passed off as a headline task, and a lost end fail", async () => {
    expect(await failures(runWithSecond({}, { start: { ...honest.start, score: 1 } }))).toContain(
      "run.json, the start",
    );
    expect(await failures(runWithSecond({}, { task: { ...honest.task, headline: true } }))).toContain(
      "task.headline",
    );
    const run = runWithSecond();
    forgeRun(run, (rows) => rows.pop());
    expect(await failures(run)).toContain("the run is not complete");
  });
});

test("a true counterexample is replayed", async () => {
  const run = runWithSecond({ ...wrongOnce, verdict: "wrong" });
  forgeRun(run, (rows) => Object.assign(rows[6].result.counterexample, { input: String(RARE_COLOR) }));
  expect(await failures(run)).toBe("");
});

test.each([
  ["proven", () => honest.submissions[1]],
  ["wrong", () => wrongOnce],
  ["wrong already in the screen", () => wrongAlways],
])("what was undecided and is now %s gives a note, and no failure", async (now, submission) => {
  const run = runWithSecond(submission());
  forgeRun(run, (rows) => Object.assign(rows[6], { result: { verdict: "undecided", reason: "Too hard." } }));
  const { failures, notes } = await audit(run, grader);
  expect(failures).toEqual([]);
  expect(notes).toEqual([
    expect.stringContaining(`submission 2: it was undecided, and is now ${now.split(" ")[0]}`),
  ]);
});

test("with another compiler the source is not rebuilt, which is said and is no failure", async () => {
  const run = runWithSecond({ source: textSource("wat", "(module)"), toolchain: "wabt 0.0.1" });
  expect(await audit(run, grader)).toMatchObject({
    reproduced: true,
    checked: { sources: 3, proofs: 3 },
    notes: [expect.stringContaining("source not rebuilt: the run used wabt 0.0.1")],
  });
});

test("the command estimates first, continues after an interruption, and keeps nothing", async () => {
  const run = runWithSecond();
  const stop = new AbortController();
  const onProgress = (stage) => stage === "Proving" && stop.abort();
  await expect(
    withGrader({ cache: progressFolderOf(run) }, (own) =>
      audit(run, own, { signal: stop.signal, onProgress }),
    ),
  ).rejects.toThrow();
  const { status, stdout, stderr } = await jbench(["audit", run, "--best"]);
  expect(stderr).toMatch(/^Continuing an audit.*\nTo do: 4 sources .* 2 proofs. Estimate: about/);
  expect(stdout).toMatch(/only the points behind reported numbers were proven[\s\S]*cannot show that times/);
  expect([status, existsSync(progressFolderOf(run))]).toEqual([0, false]);

  appendFileSync(join(run, "transcript.log"), "x");
  expect(await jbench(["audit", run])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("NOT reproduced"),
  });
});

describe("a site", () => {
  const ARCHIVE = "jbench-site.tar.gz";
  const published = join(temporaryFolder(), "site");
  beforeAll(async () => {
    const own = runWithSecond({}, { task: { ...honest.task, official: false } });
    copyTask(loadTask("color-hex@1"), join(own, "task"));
    cpSync(own, join(own, "../own"), { recursive: true });
    await publish([runWithSecond(), join(own, "../own")], published);
  });

  /** A copy, changed by someone who then brings the manifest up to date, or does not. */
  function tampered(tamper, { rehash = true, keepArchive = false } = {}) {
    const site = temporaryFolder();
    cpSync(published, site, { recursive: true });
    tamper(site);
    const manifest = JSON.parse(readFileSync(join(site, "manifest.json"), "utf8"));
    if (!keepArchive) rmSync(join(site, ARCHIVE));
    const files = filesUnder(site).filter((file) => file !== "manifest.json");
    if (rehash)
      manifest.files = Object.fromEntries(
        files.map((file) => [file, sha256(readFileSync(join(site, file)))]),
      );
    if (rehash) writeFileSync(join(site, "manifest.json"), JSON.stringify(manifest));
    return site;
  }
  const raiseScore = (file) => (site) =>
    edit(join(site, file), (text) => text.replace(/(\+|"mean": )(\d\.\d\d)/, "$19$2"));

  test("reproduces from anywhere, with its tables and pages", async () => {
    const site = tampered((copy) => writeFileSync(join(copy, "CNAME"), ""), {
      rehash: false,
      keepArchive: true,
    });
    const derived = filesUnder(published).filter((file) => !/^(data\/runs|manifest|jbench-site)/.test(file));
    expect(await audit(site, grader)).toMatchObject({
      failures: [],
      notes: [],
      checked: { runs: 2, proofs: 3, derivedFiles: derived.length },
    });
  });

  test.each(TAMPERINGS)("fails on %s under a new manifest", async (_name, tamper, place) => {
    expect(await failures(tampered((site) => tamper(join(site, "data/runs/run"))))).toMatch(place);
  });

  test.each([
    ["index.html", raiseScore("index.html")],
    ["data/results.json", raiseScore("data/results.json")],
    ["data/curves.csv", (site) => appendFileSync(join(site, "data/curves.csv"), "x")],
    ["assets/transcripts/run/0.js", (site) => appendFileSync(join(site, "assets/transcripts/run/0.js"), "x")],
    ["runs/extra.html", (site) => writeFileSync(join(site, "runs/extra.html"), "")],
    ["data/runs/own/task", (site) => appendFileSync(join(site, "data/runs/own/task/spec.md"), "x")],
    [
      "data/results.json",
      (site) => rmSync(join(site, "data/runs/own"), { recursive: true }),
      "data/runs/own/run.json",
    ],
  ])("fails at %s, with a new manifest or without", async (place, tamper, placeWithout = place) => {
    expect(await failures(tampered(tamper))).toContain(`${place}: `);
    expect(await failures(tampered(tamper, { rehash: false }))).toContain(placeWithout);
  });

  test("its archive unpacks to a site that reproduces, with the same digest", async () => {
    const folder = temporaryFolder();
    execFileSync("tar", ["xzf", join(published, ARCHIVE)], { cwd: folder });
    expect(await audit(join(folder, "jbench-site"), grader, { mode: "quick" })).toMatchObject({
      failures: [],
      digest: sha256(readFileSync(join(published, "manifest.json"))),
    });
  });

  const changed = (text, to) => (bytes) => Buffer.from(bytes.toString("latin1").replace(text, to), "latin1");
  test.each([
    ["a changed file", (bytes) => gzipSync(changed("<h1>", "<h2>")(gunzipSync(bytes)))],
    ["more than the site", (bytes) => Buffer.concat([bytes, gzipSync(Buffer.alloc(2 ** 24))])],
    ["a lost end", (bytes) => bytes.subarray(0, -100)],
  ])("fails on an archive with %s", async (_name, change) => {
    const spoil = (site) => writeFileSync(join(site, ARCHIVE), change(readFileSync(join(site, ARCHIVE))));
    expect(await failures(tampered(spoil, { rehash: false, keepArchive: true }))).toContain(`${ARCHIVE}: `);
  });

  test.each([
    [
      "a changed source",
      changed("(module", "(modulo"),
      /tar.br, sources\/\w{64}.wat: the file does not have the hash/,
    ],
    ["a changed name", changed("modules/", "../dules"), /tar.br: this is not a pack/],
    ["more than a pack may hold", () => Buffer.alloc(2 ** 27), /tar.br: this is not a pack/],
  ])("fails on a pack with %s", async (_name, change, problem) => {
    const site = tampered((copy) => {
      const path = join(copy, "data/runs/run/submissions.tar.br");
      const bytes = change(brotliDecompressSync(readFileSync(path)));
      writeFileSync(path, brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_QUALITY]: 0 } }));
    });
    expect(await failures(site)).toMatch(problem);
  });

  test("fails without its manifest", async () => {
    const site = tampered(() => {});
    rmSync(join(site, "manifest.json"));
    expect(await failures(site)).toContain("manifest.json: the file is missing.");
  });

  test("fails on a time that was changed with the ledger's hashes, since the pages still show it", async () => {
    const earlier = (rows) =>
      rows.slice(1, 4).map((row) => Object.assign(row, { seconds: 1, activeSeconds: 1 }));
    const site = tampered((copy) => forgeRun(join(copy, "data/runs/run"), earlier));
    expect(await failures(site)).toMatch(/results.json: lanes\[\d\].tasks\[0\].rows\[0\].measures.reach/);
  });
});
