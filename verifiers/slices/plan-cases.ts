import { throwIfCancelled } from "../../base/thread-pool.js";
import type { Case } from "../blocks/cases.js";
import { type BlockProblem, pairingOf } from "../blocks/problem.js";
import type { PartJob, Problem } from "../parts.js";
import { Analysis, type Slices } from "./analysis.js";
import { type Round, roundsFor } from "./rounds.js";
import { type TermBudget, TooHard } from "./terms.js";

/** For each program, and all the cases of a part. About 20 s and 250 MB. */
const BUDGET: TermBudget = { steps: 400_000_000, nodes: 8_000_000 };

/** `byte` has the widest slice, unless a possible fault has. `position` is where that grew past the reference's. */
export interface Widest {
  bits: number;
  byte: number | null;
  referenceBits: number;
  position?: number;
}

export type CasePlan = { rounds: Round[]; widest: Widest } | { tooHard: string; position?: number };

/** Finds the calls that prove each of some cases. It stops at the first that is too hard to follow. */
export default function planCases(job: PartJob<BlockProblem & Problem, { cases: Case[] }>): {
  plans: CasePlan[];
} {
  const { abi, referenceIsOracle, ...programs } = pairingOf(job.problem);
  const reference = new Analysis(programs.reference, abi, referenceIsOracle, BUDGET);
  const subject = new Analysis(programs.subject, abi, false, BUDGET);
  const plans: CasePlan[] = [];
  for (const { fixed } of job.part.cases) {
    throwIfCancelled(job);
    let theirs: Slices | undefined;
    try {
      theirs = reference.slices(new Map(fixed));
      plans.push(planOf(subject, subject.slices(new Map(fixed)), theirs));
    } catch (error) {
      if (!(error instanceof TooHard)) throw error;
      const position = theirs && subject.terms.sets.maker?.position;
      plans.push({
        tooHard: `${theirs ? "" : "The task's own reference is at fault. "}${error.message}`,
        position,
      });
      break;
    }
  }
  return { plans };
}

function planOf(subject: Analysis, ours: Slices, theirs: Slices): CasePlan {
  const joined = ours.bytes.map((bits, byte) =>
    [...new Set([...bits, ...theirs.bytes[byte]])].sort((a, b) => a - b),
  );
  const slices = [...joined, ...ours.faults, ...theirs.faults];
  const widthOf = (some: readonly number[][]) => Math.max(...some.map(({ length }) => length));
  const [bits, referenceBits] = [widthOf(slices), widthOf([...theirs.bytes, ...theirs.faults])];
  const index = slices.findIndex(({ length }) => length === bits);
  const position =
    bits > referenceBits ? subject.terms.sets.widener(slices[index], referenceBits)?.position : undefined;
  return {
    rounds: roundsFor(slices),
    widest: { bits, byte: index < joined.length ? index : null, referenceBits, position },
  };
}
