import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { Grader } from "../../../harness/grading/grader.js";
import { profileSource } from "../../../harness/grading/profile.js";
import { stepSource } from "../../../testing/string-tasks.js";
import { LocalRunner } from "../../../verifiers/local-runner.js";
import { TIER_BUDGETS } from "../../../verifiers/prover/problems.js";
import { loadTask } from "../load.js";

const cache = mkdtempSync(join(tmpdir(), "jbench-tiers-"));
const task = loadTask("utf16-transcode");
const local = new LocalRunner({ threads: 1 });
const budgets = [];

/** The real prover, except that it gets nothing at tier 1 when `isStarved`. */
function graderWith(isStarved) {
  const run = (problem, part, signal) => {
    budgets.push(problem.budget.steps);
    const starves = isStarved && problem.budget.steps === TIER_BUDGETS[0].steps;
    return local.run(
      starves ? { ...problem, budget: { steps: 20_000, nodes: 2 ** 16 } } : problem,
      part,
      signal,
    );
  };
  return new Grader({ blocking: true, cache, runner: { capacity: 1, run, close: async () => {} } });
}

const [grader, starved] = [graderWith(false), graderWith(true)];
afterAll(async () => {
  await Promise.all([grader.close(), starved.close(), local.close()]);
  rmSync(cache, { recursive: true });
});

test.each([undefined, 1])(
  "the paths account for all bytes and all cost, with class %s",
  async (onlyClass) => {
    const { profile } = await profileSource(
      grader,
      task,
      task.given.source,
      [],
      onlyClass,
      onlyClass === undefined,
    );
    const sum = (field) => profile.paths.reduce((total, path) => total + path[field], 0);
    expect(sum("bytes")).toBe(profile.units);
    expect(sum("cost") / profile.units).toBeCloseTo(profile.cost, 9);
    if (onlyClass !== undefined) return;
    const lines = Buffer.from(task.given.source.bytes).toString().split("\n");
    expect(profile.paths.filter(({ steps }) => steps > 0).length).toBeGreaterThan(3);
    for (const { line, proof } of profile.paths) {
      expect(lines[line - 1]).toMatch(/\w/);
      expect(proof.verdict).toBe("proven");
      expect(proof.budgetShare).toBeGreaterThan(0);
    }
  },
);

test("an undecided verdict is kept for its own tier, and a decided one serves them all", async () => {
  const source = stepSource("utf16-transcode", "fixtures/swizzle.ts");
  const gradeAt = async (tier) => {
    budgets.length = 0;
    return { ...(await starved.grade(task, source, { tier })), budget: budgets[0] };
  };
  expect(await gradeAt(1)).toMatchObject({
    verdict: "undecided",
    budget: TIER_BUDGETS[0].steps,
    reason: expect.stringMatching(/^solution.ts:\d+: .* ends at solution.ts:\d+\.$/),
  });
  expect(await gradeAt(1)).toMatchObject({ verdict: "undecided", budget: undefined });
  await expect(gradeAt(4)).rejects.toThrow("There is no tier 4");
  expect(await gradeAt(2)).toMatchObject({ verdict: "proven", budget: TIER_BUDGETS[1].steps });
  expect(await gradeAt(1)).toMatchObject({ verdict: "proven", budget: undefined });
});
