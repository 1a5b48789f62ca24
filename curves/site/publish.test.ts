import { execFileSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { afterEach, describe, expect, test, vi } from "vitest";
import { sha256 } from "../../base/hash.js";
import { textSource } from "../../compilers/source.js";
import { stateReason } from "../../harness/matrix/plan.js";
import { jbench, temporaryFolder } from "../../testing/cli.js";
import { folderOfRuns, matrixOf, runWith } from "../../testing/made-up-results.js";
import { filesUnder } from "../ordinary-files.js";
import { readCurves } from "../render.js";
import { readManifest } from "./manifest.js";
import { publish } from "./publish.js";
import { SUBMISSIONS_WORTH_THREADS } from "./write-site.js";

const KEY = ["sk", "ant", "made0up".repeat(6)].join("-");

const newSite = () => join(temporaryFolder(), "site");
const read = (...path) => readFileSync(join(...path), "utf8");
const withSource = (text) =>
  runWith([], "made-up", { submissions: [{ seconds: 1, score: 1, source: textSource("as", text) }] });

async function refusal(paths, options = {}) {
  const site = newSite();
  const error = await publish(paths, site, options).then(
    () => expect.unreachable("It published."),
    (thrown) => thrown,
  );
  expect(error.name).toMatch(/UsageError|DamageError/);
  expect(existsSync(site)).toBe(false);
  return error.message;
}

afterEach(() => vi.unstubAllEnvs());

test("the manifest holds the hash of every file, and nothing private is copied", async () => {
  const [runs, site] = [folderOfRuns({ "My Run #1": runWith([0.1]) }), newSite()];
  for (const part of ["home", "workspace"]) {
    mkdirSync(join(runs, "My Run #1", part));
    writeFileSync(join(runs, "My Run #1", part, "private.txt"), KEY);
  }
  const { digest } = await publish([runs], site);
  const hashes = Object.fromEntries(
    filesUnder(site).map((file) => [file, sha256(readFileSync(join(site, file)))]),
  );
  expect(hashes).toEqual({
    ...readManifest(site).manifest.files,
    "manifest.json": digest,
    "jbench-site.tar.gz": expect.any(String),
  });
  expect(Object.keys(hashes)).toContain("runs/my-run-1.html");
  expect(Object.keys(hashes).join()).not.toContain("private");
});

test("the same runs give the same site, in any order and from the site's own data", async () => {
  const [a, b] = [folderOfRuns({ run: runWith([0.1]) }), folderOfRuns({ run: runWith([0.1], "other") })];
  const site = newSite();
  const { digest, runs } = await publish([a, b], site);
  expect(runs).toBe(2);
  expect((await publish([b, a], newSite())).digest).toBe(digest);
  expect((await publish([site], site)).digest).toBe(digest);
});

test("a site is never written among raw runs", async () => {
  const [runs, link] = [folderOfRuns({ run: runWith([0.1]) }), newSite()];
  symlinkSync(runs, link);
  for (const out of [runs, join(runs, "run"), link]) {
    await expect(publish([runs], out)).rejects.toThrow("are private");
  }
  expect(readdirSync(runs)).toEqual(["run"]);
  const site = join(runs, "ru");
  await publish([runs], site);
  cpSync(join(runs, "run"), join(site, "raw"), { recursive: true });
  await expect(publish([site], site)).rejects.toThrow(join(site, "raw"));
});

test("curve and compare keep a site's display names, and name its folder when given a page", async () => {
  const site = newSite();
  await publish([folderOfRuns({ run: runWith([0.1], "a") })], site, { names: { a: "Shown" } });
  expect(readCurves([site])[0].displayName).toBe("Shown");
  expect(readCurves([site], { names: { a: "Other" } })[0].displayName).toBe("Other");
  expect((await jbench(["compare", site])).stdout).toContain("#1 Shown");
  expect((await jbench(["audit", join(site, "runs/run.html")])).stderr).toContain(`site's folder: ${site}\n`);
});

test("a large site is copied on threads, under the same guards", async () => {
  const long = runWith(Array(SUBMISSIONS_WORTH_THREADS).fill(0));
  const [runs, site] = [folderOfRuns({ long, short: runWith([0.2]) }), newSite()];
  await publish([runs], site);
  const copied = join(site, "data/runs/long");
  expect(filesUnder(copied)).toHaveLength(7);
  const input = brotliDecompressSync(readFileSync(join(copied, "submissions.tar.br")));
  execFileSync("tar", ["x"], { cwd: copied, input });
  for (const part of ["sources", "modules"]) {
    expect(readdirSync(join(copied, part)).sort()).toEqual(readdirSync(join(runs, "long", part)).sort());
  }
  expect(readManifest(site).manifest.files).toHaveProperty(["data/runs/short/events.jsonl"]);
  expect(await refusal([folderOfRuns({ a: withSource(KEY) }), runs])).toContain("looks like a key");
});

describe("no site is written", () => {
  test("while a point is unproven", async () => {
    const run = runWith([], "made-up", {
      submissions: [{ seconds: 1, score: 1, verdict: "screened" }],
      complete: false,
    });
    expect(await refusal([folderOfRuns({ run })])).toMatch(
      /1 submission may lie on its curve unproven.*jbench resume/,
    );
  });

  test("when a chain is broken, or a stored file was changed", async () => {
    const runs = folderOfRuns({ a: runWith([0.25]), b: runWith([0.1]), c: runWith([0.1]) });
    writeFileSync(join(runs, "a/events.jsonl"), read(runs, "a/events.jsonl").replace("0.25", "0.75"));
    appendFileSync(join(runs, "b/sources", readdirSync(join(runs, "b/sources"))[0]), " ");
    appendFileSync(join(runs, "c/transcript.log"), " ");
    expect(await refusal([join(runs, "a")])).toContain("events.jsonl line 3");
    expect(await refusal([join(runs, "b")])).toContain("does not have the hash in its name");
    expect(await refusal([join(runs, "c")])).toContain("transcript.log");
  });

  test("when a run misstates its task", async () => {
    const run = runWith([1], "made-up", { task: { name: "expf" } });
    expect(await refusal([folderOfRuns({ run })])).toContain("run.json: task.digest is");
  });

  test("while a planned run is missing, until a reason is stated", async () => {
    const matrix = matrixOf({
      done: runWith([0.1]),
      never: null,
      half: runWith([0.1], "made-up", { complete: false }),
    });
    expect(await refusal([matrix])).toMatch(
      /the planned run never is missing[\s\S]*half: the run is not complete/,
    );
    stateReason(matrix, "never", "The quota ran out.");
    stateReason(matrix, "half", "The machine broke.");
    const site = newSite();
    expect(await publish([matrix], site)).toMatchObject({ runs: 1, missingRuns: 2 });
    expect(read(site, "index.html")).toContain("missing (The quota ran out.)");
    expect(await publish([site], newSite())).toMatchObject({ runs: 1, missingRuns: 2 });
  });

  test("of only the best run of a matrix, even if it is moved away", async () => {
    const matrix = matrixOf({ good: runWith([0.9]), poor: runWith([0.1]) });
    expect(await refusal([join(matrix, "runs/good")])).toContain("a run of the matrix was left out");
    const moved = join(temporaryFolder(), "a/b/good");
    cpSync(join(matrix, "runs/good"), moved, { recursive: true });
    expect(await refusal([moved])).toContain("whose plan.json is not here");
  });

  const utf16 = { name: "solution.ts", language: "as", bytes: Buffer.from(`// ${KEY}`, "utf16le") };
  test.each([
    ["a source", withSource(`// ${KEY}`)],
    [
      "a source that is packed",
      runWith([], "made-up", { submissions: [{ seconds: 1, score: -1, source: textSource("wasm", KEY) }] }),
    ],
    ["a message", runWith([], "made-up", { messages: [{ seconds: 1, kind: "message", text: KEY }] })],
    [
      "a source saved as UTF-16",
      runWith([], "made-up", { submissions: [{ seconds: 1, score: 1, source: utf16 }] }),
    ],
    [
      "the configuration",
      runWith([], "made-up", { settings: { agentOptions: { command: `agent --key ${KEY}` } } }),
    ],
    [
      "a transcript, across two pieces",
      runWith([], "made-up", { transcript: " ".repeat(2 ** 20 - 9) + KEY }),
    ],
  ])("with a key in %s, and the key is not shown", async (_place, run) => {
    const message = await refusal([folderOfRuns({ run })]);
    expect(message).toContain("looks like a key");
    expect(message).not.toContain("made0up");
  });

  test("with the value of a key in the environment, whatever its shape", async () => {
    vi.stubEnv("MADE_UP_API_KEY", "plain.words(and)more");
    expect(await refusal([folderOfRuns({ run: withSource("// plain.words(and)more") })])).toContain(
      "looks like a key",
    );
  });
});

test("the ways round a refusal for a key work", async () => {
  const runs = folderOfRuns({
    run: runWith([], "made-up", { transcript: KEY, messages: [{ seconds: 1, kind: "message", text: KEY }] }),
  });
  const [, fingerprint] = /--not-a-key (\w+)/.exec(await refusal([runs]));
  const [without, withIt] = [newSite(), newSite()];
  await publish([runs], without, { transcripts: false });
  expect(filesUnder(without).filter((file) => read(without, file).includes(KEY))).toEqual([]);
  await publish([runs], withIt, { notAKey: [fingerprint] });
  expect(read(withIt, "data/runs/run/transcript.log")).toBe(KEY);
});

test("publishing replaces an earlier site whole, and loses nothing else", async () => {
  const site = newSite();
  await publish([folderOfRuns({ old: runWith([0.1]) })], site);
  writeFileSync(join(site, "CNAME"), "kept");
  const before = filesUnder(site);
  await expect(publish([folderOfRuns({ bad: withSource(KEY) })], site, { replace: true })).rejects.toThrow(
    "looks like a key",
  );
  const runs = folderOfRuns({ next: runWith([0.2]) });
  await expect(publish([runs], site, { replace: true, signal: AbortSignal.abort() })).rejects.toThrow(
    "aborted",
  );
  expect(filesUnder(site)).toEqual(before);

  writeFileSync(join(site, "data/notes.txt"), "mine");
  await expect(publish([runs], site, { replace: true })).rejects.toThrow("notes.txt is in the way");
  rmSync(join(site, "data/notes.txt"));
  expect(await publish([runs], site, { replace: true })).toMatchObject({ droppedRuns: ["old"] });
  expect(readdirSync(join(site, "runs"))).toEqual(["next.html"]);
  expect(read(site, "CNAME")).toBe("kept");

  const foreign = temporaryFolder();
  writeFileSync(join(foreign, "manifest.json"), '{ "name": "Another program" }');
  await expect(publish([runs], foreign)).rejects.toThrow("manifest.json is in the way");
});

test("it shows what copying is worth, flags a later run with the same module, and prints the promotion", async () => {
  const handingIn = (createdAt) =>
    runWith([], "made-up", {
      config: { createdAt },
      submissions: [{ seconds: 60, score: 0.5, module: Buffer.from("same") }],
    });
  const runs = folderOfRuns({
    first: handingIn("2026-01-01T00:00:00.000Z"),
    meanwhile: handingIn("2026-01-01T00:00:30.000Z"),
    later: handingIn("2026-01-02T00:00:00.000Z"),
  });
  const site = newSite();
  const { stdout } = await jbench(["publish", runs, "--out", site]);
  expect(stdout).toContain(
    `is now worth +0.5000. To take that to zero:\n  jbench promote ${join(runs, "first")}\n`,
  );
  expect(JSON.parse(read(site, "data/results.json")).copies).toMatchObject([
    { run: "later", firstRun: "first" },
  ]);
  expect(read(site, "index.html")).toContain("What copying is worth now");
  expect(read(site, "runs/later.html")).toContain("same module as an earlier run");
  expect(read(site, "runs/meanwhile.html")).not.toContain("same module as an earlier run");
});

test("publishing over a site says which runs would go, and keeps its title, names and submitters", async () => {
  const site = newSite();
  const from = [["Alice", folderOfRuns({ hers: runWith([0.3]) })]];
  await publish([folderOfRuns({ old: runWith([0.1]) })], site, {
    title: "Kept",
    names: { "made-up": "M" },
    from,
  });
  const next = folderOfRuns({ next: runWith([0.2]) });
  expect(await jbench(["publish", next, "--out", site])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/2 runs of the site .* would go: hers, old.\nTo keep them.*--replace/),
  });
  expect(await publish([next, site], site)).toMatchObject({ runs: 3, droppedRuns: [] });
  expect(readManifest(site).manifest).toMatchObject({ title: "Kept", names: { "made-up": "M" } });
  expect(JSON.parse(read(site, "data/results.json")).lanes[0].tasks[0].rows).toMatchObject([
    { submitter: "Alice", displayName: "M", measures: { runs: 1 } },
    { submitter: "the publisher", measures: { runs: 2 } },
  ]);
  await publish([site], site, { pool: true });
  expect(read(site, "index.html")).toContain("M (from Alice and the publisher)");
  expect(read(site, "runs/hers.html")).toContain("<h1>M (from Alice)</h1>");
});
