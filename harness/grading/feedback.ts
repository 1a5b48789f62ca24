import { formatCost, formatCount, formatScore } from "../../base/format.js";
import { idFrom } from "../../tasks/machinery/families/names.js";
import { domainOf, kindOf } from "../../tasks/machinery/kinds.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { Attempt } from "../../tasks/machinery/task-verifier.js";
import type { Counterexample } from "../../verifiers/verdict.js";
import type { Fault } from "../../wasm/fault.js";
import { type Grade, type PassingGrade, passes } from "./grade-result.js";

export function scoreLine({ task, taskVersion, score, cost, givenCost }: PassingGrade): string {
  return `${idFrom(task, taskVersion)}: score ${formatScore(score)} (cost ${formatCost(cost)}, given ${formatCost(givenCost)})`;
}

export function bytesLine({ bytes: { code, data, limit } }: PassingGrade): string {
  return `uses ${formatCount(code + data)} of ${formatCount(limit)} bytes: ${formatCount(code)} of code, ${formatCount(data)} of data`;
}

const MEMORY_RULES: Partial<Record<Fault["kind"], string>> = {
  load: "The address is the load's first byte. None of its bytes may lie beside the input.",
  store: "All of a store's bytes must lie in scratch, or in the output. Data and the input are read-only.",
};

function detailRows({ fault, firstDifference, failuresByClass }: Counterexample): string[][] {
  const rule = fault && MEMORY_RULES[fault];
  const failing = failuresByClass?.filter(({ failed }) => failed > 0) ?? [];
  const counts = failing.map(
    ({ name, failed, of }) => `${name}: ${formatCount(failed)} of ${formatCount(of)} fail`,
  );
  if (failuresByClass && failing.length < failuresByClass.length)
    counts.push(failing.length ? "the other classes pass" : "all of it passes");
  return [
    ...(rule ? [["why", rule]] : []),
    ...(firstDifference ? [["differs", firstDifference]] : []),
    ...counts.map((count, n) => [n === 0 ? "workload" : "", count]),
  ];
}

/** Input, expected and actual in the task's own terms, and any further rows. */
export async function caseLines(task: Task, found: Counterexample, more: string[][] = []): Promise<string> {
  const shown = (await kindOf(task.definition).tools()).inOwnTerms(task.definition, found);
  const rows = [
    ["input", shown.input],
    ["expected", shown.expected],
    ["actual", shown.actual],
    ...detailRows(found),
    ...more,
  ];
  return rows.map(([label, value]) => `  ${label.padEnd("expected".length)}  ${value}`).join("\n");
}

export async function attemptText(task: Task, attempt: Attempt): Promise<string> {
  const cost = attempt.cost === null ? [] : [["cost", `${attempt.cost}, with no flips from earlier calls`]];
  return `${attempt.right ? "right" : "wrong"}\n${await caseLines(task, attempt, cost)}`;
}

export async function verdictText(task: Task, grade: Grade): Promise<string> {
  switch (grade.verdict) {
    case "proven":
      return `proven: right on ${domainOf(task).inWords}${grade.method ? `, by ${grade.method}` : ""}`;
    case "screened":
      return "screened: no failure found, but the score is provisional until it is proven";
    case "wrong":
      return `wrong: no score\n${await caseLines(task, grade.counterexample)}`;
    case "rejected":
    case "undecided": {
      const outlook = grade.nextTier ? `\nThe larger budget of tier ${grade.nextTier} may decide it.` : "";
      return `${grade.verdict}: no score\n${grade.reason}${outlook}`;
    }
  }
}

/** A grade in words, for the model that wrote the submission. */
export async function feedbackOf(task: Task, grade: Grade): Promise<string> {
  const verdict = await verdictText(task, grade);
  return passes(grade) ? `${scoreLine(grade)}; ${bytesLine(grade)}\n${verdict}` : verdict;
}
