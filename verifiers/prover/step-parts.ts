import type { Instruction, Program } from "../../wasm/program.js";
import { repeatingLoops } from "../../wasm/segments.js";
import type { StepOutcome, Work } from "./problems.js";
import { flowOf } from "./symbolic/flow.js";
import { Ways } from "./ways.js";

/** A part of a step's proof, which has a budget of its own. Every way through the step is in exactly one. */
export interface StepPart {
  /** Indices into `Ways.all`. */
  ways: number[];
  /** What its code holds, which decides the order of the attempts. */
  hasVectors: boolean;
  /** Other than over the set bits of a mask, which the walk takes as it does straight code. */
  hasLoops: boolean;
}

/** Each part runs again the code that leads to it, so many small parts would mostly repeat each other. */
const MAX_PARTS = 32;

const isVector = ({ op }: Instruction) => [...op.params, ...op.results].includes("v128");

/** Ways share a part if they run the same vector code, loops and calls, which is where a proof's work lies. */
export function partsOf(program: Program): StepPart[] {
  const ways = new Ways(program);
  const loops = new Set(program.functions.flatMap((fn) => [...repeatingLoops(fn)]));
  const overMasks = new Set(
    program.functions.flatMap((fn) => [...flowOf(fn).masks.keys()].map((at) => fn.body[at])),
  );
  const withCallees = (code: readonly Instruction[]) => {
    const all = new Set(code);
    for (const { op, index } of all) {
      if (op.name === "call") for (const instruction of program.functions[index].body) all.add(instruction);
    }
    return [...all];
  };
  const byHeavyCode = new Map<string, number[]>();
  for (const way of ways.all.keys()) {
    const heavy = ways
      .codeOf(way)
      .filter((each) => isVector(each) || loops.has(each) || each.op.name === "call");
    const key = heavy.map(({ position }) => position).join();
    byHeavyCode.set(key, [...(byHeavyCode.get(key) ?? []), way]);
  }
  const groups = [...byHeavyCode.values()];
  const size = Math.ceil(groups.length / MAX_PARTS);
  return Array.from({ length: Math.ceil(groups.length / size) }, (_, part) => {
    const members = groups.slice(part * size, (part + 1) * size).flat();
    const code = withCallees(members.flatMap((way) => ways.codeOf(way)));
    return {
      ways: members,
      hasVectors: code.some(isVector),
      hasLoops: code.some((each) => loops.has(each) && !overMasks.has(each)),
    };
  });
}

/** The outcome of a whole proof, from those of all its parts, or of those up to one that is not proven. */
export function joinOutcomes(outcomes: readonly StepOutcome[]): StepOutcome {
  const work: Work = {
    steps: outcomes.reduce((sum, { work }) => sum + work.steps, 0),
    nodes: Math.max(...outcomes.map(({ work }) => work.nodes)),
  };
  return { ...(outcomes.find(({ verdict }) => verdict !== "proven") ?? outcomes[0]), work };
}
