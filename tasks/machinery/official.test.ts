import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { formatCost } from "../../base/format.js";
import { sha256 } from "../../base/hash.js";
import { packageFile } from "../../base/package.js";
import { Grader } from "../../harness/grading/grader.js";
import { hasClang } from "../../testing/clang.js";
import { hasRustc } from "../../testing/rust.js";
import { claimedCertificate, standIn } from "./certificate.js";
import { MODULE_NAMES, TaskFolder } from "./folder.js";
import { loadTask, withoutGiven } from "./load.js";
import { officialNames, officialVersions } from "./locate.js";
import { scoreOf } from "./task.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

const ids = officialNames().flatMap((name) => officialVersions(name).map((version) => `${name}@${version}`));

describe.each(ids)("%s", (id) => {
  const task = loadTask(id);
  const folder = new TaskFolder(task.folder);

  test("is certified, and no dearer than the best public code", () => {
    expect(standIn(task, null)).toBe(task.given.module);
    expect(task).toMatchObject({
      id,
      official: true,
      headline: ![
        "color-hex",
        "bc7-decode",
        "utf8-to-utf16",
        "varint-decode",
        "json-escape",
        "percent-decode",
        "csv-index",
        "json-index",
        "ycbcr-to-rgba",
        "rvc-disassemble",
      ].includes(task.name),
    });
    expect(task.givenCost).toBeLessThanOrEqual(task.definition.bestPublic?.cost ?? Infinity);
  });

  test.runIf(task.digest === loadTask(task.name).digest)("has its current figures in the manual", () => {
    const row = readFileSync(packageFile("docs/tasks.md"), "utf8")
      .split("\n")
      .find((line) => line.startsWith(`| [\`${task.name}\`]`));
    const figures = [formatCost(task.givenCost), scoreOf(task, task.plainCost).toFixed(2)];
    expect(row.split("|").map((cell) => cell.trim())).toEqual(expect.arrayContaining(figures));
  });

  test.each(MODULE_NAMES)("has a frozen %s that still builds from its source", async (name) => {
    const { module } = await grader.compile(folder.source(folder.sourceFileOf(name)), task.abi.rules);
    expect(sha256(module)).toBe(sha256({ ...task.modules, given: task.given.module }[name]));
  });

  test("has a given that scores exactly 0 against the oracle, on the pinned workload", async () => {
    const grade = await grader.screen(withoutGiven(task), task.given.module);
    expect(grade).toMatchObject({ verdict: "screened", score: 0, cost: task.givenCost });
  });

  test("has a plain start below 0, at its pinned cost", async () => {
    const grade = await grader.grade(task, folder.source("plain.ts"), { quick: true });
    expect(grade).toMatchObject({ verdict: "screened", score: scoreOf(task, task.plainCost) });
    expect(grade.score).toBeLessThan(0);
  });

  const otherStarts = [hasClang && "plain.c", hasRustc && task.abi.rules.version === 1 && "plain.rs"];
  test.each(otherStarts.filter(Boolean))("has %s, below 0", async (file) => {
    const grade = await grader.grade(task, folder.source(file), { quick: true });
    expect(grade.verdict).toBe("screened");
    expect(grade.score).toBeLessThan(0);
  });
});

test("the certified outputs of color-hex are those of Node's own toString(16)", () => {
  const task = loadTask("color-hex@1");
  const digits = Array.from({ length: 2 ** 12 }, (_, value) => value.toString(16).padStart(3, "0"));
  const whole = createHash("sha256");
  for (let first = 0; first < digits.length; first += 2 ** 8) {
    const block = createHash("sha256");
    for (const high of digits.slice(first, first + 2 ** 8))
      block.update(`\x07#${high}${digits.join(`\x07#${high}`)}`);
    whole.update(block.digest());
  }
  expect(claimedCertificate(task).outputsSha256).toBe(whole.digest("hex"));
});
