import { textSource } from "../compilers/source.js";
import type { Grader } from "../harness/grading/grader.js";
import { RULES_1 } from "../rules/versions.js";
import { loadTask } from "../tasks/machinery/load.js";
import { type ColorHexVariant, colorHexWat } from "./color-hex-solutions.js";
import { identityOf } from "./made-up-results.js";
import type { MadeRun, MadeSubmission } from "./make-run.js";

/** A solution of color-hex with its real module and score. It is called proven whether it is right or not. */
export async function screenedSolution(
  grader: Grader,
  variant: ColorHexVariant,
): Promise<Omit<MadeSubmission, "seconds">> {
  const source = textSource("wat", colorHexWat(variant));
  const built = await grader.compile(source, RULES_1);
  if ("reason" in built) throw new Error(built.reason);
  const { score, cost } = await grader.screen(loadTask("color-hex@1"), built.module);
  if (score === null) throw new Error("The solution must pass the screen.");
  return { source, ...built, score, cost, inputsChecked: 2 ** 24 };
}

/** A scripted run of color-hex that an audit can reproduce: its modules and scores are real. */
export async function gradedRun(grader: Grader, variants: readonly ColorHexVariant[]): Promise<MadeRun> {
  const { given, givenCost } = loadTask("color-hex@1");
  const solutions = await Promise.all(variants.map((variant) => screenedSolution(grader, variant)));
  return {
    task: identityOf("color-hex@1"),
    settings: { agent: "replay", model: null },
    config: { author: "scripted" },
    start: { ...given, cost: givenCost },
    submissions: solutions.map((solution, index) => ({ ...solution, seconds: 10 * (index + 1) })),
    endSeconds: 100,
    transcript: "A script hands in solutions.\n",
  };
}
