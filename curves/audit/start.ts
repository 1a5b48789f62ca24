import { MachineError, UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { LANGUAGES } from "../../compilers/languages.js";
import { type Source, textSource } from "../../compilers/source.js";
import { disassemble } from "../../compilers/wat/compile.js";
import type { Grader } from "../../harness/grading/grader.js";
import { readStoredSource } from "../../harness/run/pack.js";
import { chooseStart, startingSolution } from "../../harness/workspace/workspace.js";
import { givenOf, type Task } from "../../tasks/machinery/task.js";
import type { Claim, StatedStart } from "./claims.js";

type Builder = Pick<Grader, "compile">;

/**
 * What is wrong with a run's start, unless it is the one that its settings name. The hashes only show that
 * the start is what was stored, and a plain start that is really the given would skip the whole climb.
 */
export async function startProblem(
  claim: Claim,
  stated: StatedStart,
  grader: Builder,
): Promise<string | undefined> {
  const { task, language, moduleSha256 } = claim;
  const what = `the ${stated.start === "given" ? "given" : "plain start"} of ${task.id}`;
  if (language !== stated.language)
    return `it is in "${language}", but the settings say "${stated.language}".`;

  const real = await realStart(task, stated, grader);
  if (!real) return `it is said to be ${what} in "${language}", and there is none.`;
  const givenModule = sha256(givenOf(task).module);
  const build = async (source: Source) => {
    if (sha256(source.bytes) === sha256(givenOf(task).source.bytes)) return givenModule;
    const built = await grader.compile(source, task.abi.rules).catch((error) => {
      // A compiler that is not installed is noted when the sources are rebuilt.
      if (error instanceof MachineError || error instanceof UsageError) return undefined;
      throw error;
    });
    return built && "module" in built ? sha256(built.module) : undefined;
  };
  const isRealModule = moduleSha256 === (await build(real));
  // Other versions of the tools may write other bytes, but the task pins what its starts cost.
  const hasPinnedCost = claim.cost === (stated.start === "given" ? task.givenCost : task.plainCost);

  if (claim.sourceSha256 !== sha256(real.bytes)) {
    // The text may differ where the code does not, and WAT is written by a tool.
    const isSameCode = isRealModule || (language === "wat" && hasPinnedCost);
    if (isSameCode && moduleSha256 === (await build(readStoredSource(claim.folder, claim)))) return undefined;
    return `it is said to be ${what}, and its source is another.`;
  }
  // No cost is pinned where each machine's own compiler is used, as for C.
  const mayDiffer = !LANGUAGES[stated.language].loadBundled && moduleSha256 !== givenModule;
  if (isRealModule || hasPinnedCost || mayDiffer) return undefined;
  return `it is said to be ${what}, and its module is another.`;
}

async function realStart(task: Task, stated: StatedStart, grader: Builder): Promise<Source | undefined> {
  if (stated.start === "plain" && stated.language === "wat") {
    // Compiled by the audit's own grader, which reads no cache.
    const plain = await realStart(task, chooseStart(task, { start: "plain" }), grader);
    const built = plain && (await grader.compile(plain, task.abi.rules));
    return built && "module" in built ? textSource("wat", await disassemble(built.module)) : undefined;
  }
  try {
    return (await startingSolution(task, stated)).source;
  } catch (error) {
    if (error instanceof UsageError) return undefined;
    throw error;
  }
}
