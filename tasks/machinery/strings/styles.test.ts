import { readdirSync } from "node:fs";
import { afterAll, describe, expect, test } from "vitest";
import { packageFile } from "../../../base/package.js";
import { Grader } from "../../../harness/grading/grader.js";
import { STRING_TASKS, stepSource } from "../../../testing/string-tasks.js";
import { standIn } from "../certificate.js";
import { loadTask } from "../load.js";

const grader = new Grader({ blocking: true });
afterAll(() => grader.close());

describe.each(STRING_TASKS)("%s", (name) => {
  const task = loadTask(name);
  const styles = readdirSync(packageFile("tasks", name, "fixtures")).map((file) => `fixtures/${file}`);

  test("the given is proven, at a score of 0", async () => {
    expect(standIn(task, null)).toBeDefined();
    const grade = await grader.grade(task, task.given.source);
    expect(grade).toMatchObject({ verdict: "proven", score: 0, inputsChecked: null });
  });

  test.each(["v1/plain.ts", ...styles])("%s is proven, and costs more than the given", async (file) => {
    const grade = await grader.grade(task, stepSource(name, file));
    expect(grade.verdict).toBe("proven");
    expect(grade.cost).toBeGreaterThan(task.givenCost);
  });
});
