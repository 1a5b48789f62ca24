import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it } from "vitest";
import { sha256 } from "../../base/hash.js";
import { TaskFolder } from "../../tasks/machinery/folder.js";
import { freezeTask } from "../../tasks/machinery/freeze.js";
import { copyTask, loadTask } from "../../tasks/machinery/load.js";
import { temporaryFolder } from "../../testing/cli.js";
import { colorHexWat, RARE_COLOR } from "../../testing/color-hex-solutions.js";
import { RunRig, shell, until } from "../../testing/run-rig.js";
import { dropInOutbox, readWorkspace } from "../workspace/layout.js";
import { createWorkspace } from "../workspace/workspace.js";
import { readStoredModule, readStoredSource } from "./folder.js";
import { readLedger } from "./ledger.js";
import { readRun } from "./read-run.js";
import { makeAndConduct, resumeRun } from "./run.js";
import { watchOf } from "./watch.js";

const rig = new RunRig();
afterAll(() => rig.grader.close());

const verdicts = (run) => run.submissions.map(({ verdict }) => verdict);

describe("a run", () => {
  it("loses none of a quick succession of edits, and counts the same bytes once", async () => {
    const variants = [{ padding: 9 }, { padding: 20 }, { padding: 0, wrongOn: 0 }, { padding: 3 }];
    const run = await rig.run([
      ...variants.map(shell.drop),
      shell.drop(variants[0]),
      shell.save(variants[3]),
    ]);
    expect(run).toMatchObject({ complete: true, valid: true, endReason: "finished", pending: 0 });
    expect(run.submissions.map(({ sourceSha256 }) => sourceSha256)).toEqual(
      variants.map((each) => sha256(colorHexWat(each))),
    );
    expect(verdicts(run)).toEqual(["proven", "screened", "wrong", "proven"]);
    expect(run.points.map(({ submission }) => submission)).toEqual([1, 4]);
    expect(run.submissions[3].inputsChecked).toBe(2 ** 24);
    expect(Buffer.from(readStoredSource(run.folder, run.submissions[3]).bytes).toString()).toBe(
      colorHexWat(variants[3]),
    );
    expect(readStoredModule(run.folder, run.points[1].moduleSha256).subarray(1, 4).toString()).toBe("asm");
  });

  it("screens during a proof, proves best first, and stamps points with the time of submission", async () => {
    const folder = join(temporaryFolder(), "run");
    const variants = [{ padding: 20 }, { padding: 9 }, { wrongOn: RARE_COLOR }, { padding: 3 }];
    const prove = async (...args) => {
      await until(() => readRun(folder).endReason && !verdicts(readRun(folder)).includes("ungraded"));
      return rig.grader.prove(...args);
    };
    const run = await rig.run(variants.map(shell.drop), { folder }, rig.options({ prove }));
    const proofs = readLedger(folder).rows.filter(({ type }) => type === "proved");
    const numberOf = (row) =>
      run.submissions.find((each) => each.moduleSha256 === row.moduleSha256)?.submission;
    expect(proofs.map(numberOf)).toEqual([1, 3, 4, 2]);
    expect(run.points.map(({ submission }) => submission)).toEqual([1, 2, 4]);
    expect(run.points[2].seconds).toBeLessThanOrEqual(run.duration.seconds);
  });

  it("hands a late counterexample to the workspace, where the next grade shows it", async () => {
    const run = await rig.run([
      "rm solution.ts",
      shell.save({ wrongOn: RARE_COLOR }),
      shell.waitFor("[ -e .jbench/counterexamples.json ]"),
      "jbench grade --json",
    ]);
    const { verdict, counterexample } = JSON.parse(readFileSync(join(run.folder, "transcript.log"), "utf8"));
    expect([verdict, Number(counterexample.input)]).toEqual(["wrong", RARE_COLOR]);
    expect(run).toMatchObject({ best: 0, points: [], submissions: [{ verdict: "wrong", counterexample }] });
  });

  it("starts below 0 from the plain version", async () => {
    const run = await rig.run([shell.drop({ padding: 140 })], { start: "plain", language: "wat" });
    expect(run.config.start).toMatchObject({ language: "wat", cost: loadTask("color-hex").plainCost });
    expect(run.points).toHaveLength(1);
    expect(run.best).toBeLessThan(0);
    expect(run.best).toBeGreaterThan(run.config.start.score);
  });

  it("works on a string task like on any other", async () => {
    const given = join(loadTask("utf16-transcode").folder, "frozen", "given.wasm");
    const refusesAll = '(module (func (export "run") (param i32 i32) (result i32) i32.const -1))';
    const lines = [`echo '${refusesAll}' > solution.wat`, `cp ${given} draft; mv draft solution.wasm`];
    const run = await rig.run(lines, { task: "utf16-transcode", start: "plain" });
    expect(run.config.start.score).toBeLessThan(0);
    expect(run).toMatchObject({ complete: true, points: [{ score: 0 }] });
    expect(run.submissions.toSorted((a, b) => a.name.localeCompare(b.name))).toMatchObject([
      { verdict: "proven", inputsChecked: null },
      { verdict: "wrong", counterexample: { actual: "invalid" } },
    ]);
  });

  it("carries a task that is not official, and resumes without the original", async () => {
    const [task, folder] = [temporaryFolder(), temporaryFolder()];
    copyTask(loadTask("color-hex"), task);
    appendFileSync(join(task, "spec.md"), "One more line.\n");
    const { digest } = await freezeTask(new TaskFolder(task), rig.grader.compiler);
    const stop = new AbortController();
    const options = { signal: stop.signal, onRow: () => stop.abort() };
    await expect(rig.run([shell.drop({ padding: 3 })], { task, folder }, options)).rejects.toThrow(/aborted/);
    rmSync(task, { recursive: true });
    const run = await resumeRun(folder, rig.options());
    expect(run).toMatchObject({ config: { task: { digest, official: false } }, points: { length: 1 } });
  });

  it("is valid at 0 when the agent achieves nothing, and discloses a bad exit", async () => {
    const run = await rig.run(["exit 7"]);
    expect(run).toMatchObject({ valid: true, best: 0, submissions: [] });
    expect(run.disclosures.map(({ kind }) => kind)).toEqual([
      "early-exit",
      "no-sandbox",
      "cores",
      "agent-exit",
    ]);
  });

  it("is invalid if its command could not be found, unless the agent had been at work", async () => {
    const mistyped = await rig.run(["no-such-agent"]);
    expect(mistyped.invalid).toEqual([
      { cause: "agent-error", detail: expect.stringContaining("no-such-agent") },
    ]);
    expect((await rig.run(["echo half > solution.wat", "no-such-tool"])).valid).toBe(true);
  });

  it("is invalid while the grader fails, and blames no submission", async () => {
    const folder = join(temporaryFolder(), "run");
    const prove = () => Promise.reject(new Error("out of memory"));
    const failing = rig.run([shell.drop({ padding: 3 })], { folder }, rig.options({ prove }));
    await expect(failing).rejects.toThrow(/Submission 1 could not be graded: out of memory\n.*jbench resume/);
    expect(readRun(folder)).toMatchObject({ complete: false, invalid: [{ cause: "harness" }], points: [] });
    expect(await resumeRun(folder, rig.options())).toMatchObject({
      valid: true,
      points: [{ submission: 1 }],
    });
  });

  it("touches no folder that holds something else, but reuses one that a kill left half made", async () => {
    const folder = temporaryFolder();
    mkdirSync(join(folder, "workspace"));
    writeFileSync(join(folder, "workspace", "TASK.md"), "mine");
    await expect(rig.run(["true"], { folder })).rejects.toThrow(/is not empty/);
    expect(readdirSync(folder, { recursive: true })).toEqual(["workspace", "workspace/TASK.md"]);
    writeFileSync(join(folder, ".being-made"), "");
    expect((await rig.run(["true"], { folder })).complete).toBe(true);
    await expect(rig.run(["true"], { folder })).rejects.toThrow(/already holds a run/);
  });
});

describe("a watch", () => {
  it("records a person's edits until it is ended, and leaves the workspace as it was", async () => {
    const [workspace, folder] = [temporaryFolder(), temporaryFolder()];
    await createWorkspace(loadTask("color-hex"), workspace, { language: "wat" });
    const finish = new AbortController();
    const watched = await watchOf(workspace, "ada", {});
    let isOpen = false;
    const onRow = () => {
      isOpen = true;
    };
    const watching = makeAndConduct(folder, watched, { ...rig.options(), finish: finish.signal, onRow });
    await until(() => isOpen);
    await expect(makeAndConduct(temporaryFolder(), watched, rig.options())).rejects.toThrow(
      /in use by another jbench/,
    );
    const bytes = Buffer.from(colorHexWat({ padding: 9 }));
    dropInOutbox(readWorkspace(workspace), { name: "solution.wat", language: "wat", bytes });
    writeFileSync(join(workspace, "solution.wat"), colorHexWat({ padding: 3 }));
    finish.abort();

    const run = await watching;
    expect(run).toMatchObject({ complete: true, config: { author: "human", settings: { agent: "ada" } } });
    expect(verdicts(run)).toEqual(["proven", "proven"]);
    expect(run.disclosures.map(({ kind }) => kind)).not.toContain("head-start");
    expect(existsSync(join(workspace, ".jbench", "outbox"))).toBe(false);

    const again = await watchOf(workspace, "ada", {});
    const second = await makeAndConduct(temporaryFolder(), again, {
      ...rig.options(),
      finish: finish.signal,
    });
    expect(second.disclosures.map(({ kind }) => kind)).toContain("head-start");
  });
});
