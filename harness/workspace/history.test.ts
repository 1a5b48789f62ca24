import {
  appendFileSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { textSource } from "../../compilers/source.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { temporaryFolder } from "../../testing/cli.js";
import { bestOf, History } from "./history.js";
import { findVersion, restore } from "./versions.js";

const task = loadTask("color-hex");

function newWorkspace(ofTask = task) {
  const workspace = { folder: temporaryFolder(), task: ofTask, inRun: false };
  const history = new History(workspace);
  return {
    workspace,
    history,
    path: (name) => join(workspace.folder, name),
    grade: (text, verdict, score = null, moduleSha256 = text) =>
      history.record(textSource("wat", text), { verdict, score, cost: score, moduleSha256 }),
    verdicts: () => history.read().versions.map(({ verdict }) => verdict),
    textOf: (name) => findVersion({ task, workspace }, name).source.bytes.toString(),
  };
}

test("each distinct source is one version, and names find them", () => {
  const { grade, verdicts, textOf } = newWorkspace();
  expect(() => textOf("best")).toThrow(/no best version yet/);
  grade("a", "proven", 1);
  grade("b", "screened", 2);
  grade("a", "screened", 1);
  grade("c", "rejected", null, null);
  expect(verdicts()).toEqual(["proven", "screened", "rejected"]);
  expect(["1", "best", "proven", "last"].map(textOf)).toEqual(["a", "b", "a", "c"]);
  expect(textOf("given")).toBe(task.given.source.bytes.toString());
  for (const name of ["0", "4"]) expect(() => textOf(name)).toThrow(/no version \d/);
});

test("a refuted module is never the best, under any of its sources", () => {
  const { grade, history, verdicts } = newWorkspace();
  grade("slow", "screened", 1);
  grade("fast", "screened", 2, "module");
  grade("fast ;; with a comment", "wrong", null, "module");
  grade("fast", "screened", 2, "module");
  grade("slow", "rejected", null, null);
  expect(verdicts()).toEqual(["screened", "wrong", "wrong"]);
  expect(bestOf(history.read().versions).number).toBe(1);
});

test("a torn or foreign line loses no other, and a changed copy is refused", () => {
  const { grade, path, verdicts, textOf } = newWorkspace();
  grade("a", "proven", 1);
  appendFileSync(
    path(".jbench/history/log.jsonl"),
    '\nnull\n{"name":"a.ts","sourceSha256":"../x"}\n{"schema":1,"ti',
  );
  grade("b", "screened", 2);
  expect(verdicts()).toEqual(["proven", "screened"]);
  for (const name of readdirSync(path(".jbench/history")).filter((name) => name.endsWith(".wat"))) {
    writeFileSync(path(`.jbench/history/${name}`), "a");
  }
  expect(textOf("1")).toBe("a");
  expect(() => textOf("2")).toThrow(/missing or was changed/);
});

test("format 1 is read, its scores count only for their task, and a newer format is refused", () => {
  const { workspace, history, path, grade, verdicts, textOf } = newWorkspace({ digest: "a task" });
  cpSync(packageFile("harness/workspace/fixtures/history-1"), path(".jbench/history"), { recursive: true });
  expect(history.read().versions).toMatchObject([
    { number: 1, verdict: "proven", score: 0.5, name: "solution.wat" },
  ]);
  expect(textOf("best")).toBe("(module)\n");
  expect(new History({ ...workspace, task }).read().versions).toMatchObject([
    { verdict: "ungraded", score: null },
  ]);

  appendFileSync(path(".jbench/history/log.jsonl"), '\n{"schema":2}');
  expect(verdicts).toThrow(/newer jbench/);
  expect(() => grade("a", "proven", 1)).toThrow(/newer jbench/);
});

test("restoring saves the current file first, also across languages and through a link", () => {
  const { workspace, path, textOf, verdicts } = newWorkspace();
  writeFileSync(path("solution.c"), "unsaved work");
  expect(restore(workspace, textSource("wat", "a")).saved).toEqual({ file: path("solution.c"), version: 1 });
  expect([existsSync(path("solution.c")), readFileSync(path("solution.wat"), "utf8")]).toEqual([false, "a"]);
  expect([textOf("1"), verdicts()]).toEqual(["unsaved work", ["ungraded"]]);

  rmSync(path("solution.wat"));
  writeFileSync(path("real.wat"), "linked work");
  symlinkSync("real.wat", path("solution.wat"));
  restore(workspace, textSource("wat", "b"));
  expect(lstatSync(path("solution.wat")).isSymbolicLink()).toBe(true);
  expect([readFileSync(path("real.wat"), "utf8"), textOf("2")]).toEqual(["b", "linked work"]);
});

test("nothing is restored over a file that cannot be saved", () => {
  const { workspace, path } = newWorkspace();
  writeFileSync(path("solution.wat"), "x".repeat(2 ** 20 + 1));
  expect(() => restore(workspace, textSource("wat", "a"))).toThrow(/Nothing was restored/);
  writeFileSync(path("solution.wat"), "work");
  mkdirSync(path(".jbench/history/log.jsonl"), { recursive: true });
  expect(() => restore(workspace, textSource("wat", "a"))).toThrow();
  expect(readFileSync(path("solution.wat"), "utf8")).toBe("work");
});
