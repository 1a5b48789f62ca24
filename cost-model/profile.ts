import type { SourceMap } from "../compilers/source-map.js";
import type { Instruction, Program } from "../wasm/program.js";
import { fuelOf } from "../wasm/segments.js";
import type { Charge } from "./meter.js";
import { groupOf } from "./table.js";

/** A part of the cost. `cost` and `instructions` are means over the whole workload, per call or per byte. */
export interface Part {
  /** The part's cost on the whole workload: a whole number, so that parts add up exactly. */
  total: number;
  cost: number;
  /** The plain count of executed instructions, leaving out `block`, `loop` and `end`. */
  instructions: number;
}

/** One instruction. `runs` is how often it ran on the whole workload. */
export interface Site {
  function: string;
  /** In the module's bytes. */
  position: number;
  opcode: string;
  line: number | null;
  runs: number;
}

export interface Breakdown extends Part {
  /** The workload's calls, or its bytes of input. */
  units: number;
  /** The harness's loop around a string task's step. It completes `lines`, `functions` and `sites`. */
  overhead: Part;
  /** In the order of the source. Code with no line comes last. */
  lines: ({ line: number | null } & Part)[];
  functions: ({ name: string } & Part)[];
  groups: ({ name: string } & Part)[];
  /** `meanCost` is over the class's own units. */
  classes: ({ name: string; units: number; meanCost: number } & Part)[];
  /** Here the cost is that of the flips alone. */
  branches: (Site & { flips: number; flipRate: number; total: number; cost: number })[];
  /** The loads that stalled at least once. Here the cost is that of the stalls alone. */
  stalls: (Site & { stalls: number; stallRate: number; total: number; cost: number })[];
  /** Every instruction that `run` can reach, in the module's order. */
  sites: (Site & Part)[];
}

export interface WorkloadClass {
  name: string;
  units: number;
  overhead: number;
}

export const OVERHEAD_NAME = "the harness's loop";

const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);
const dearestFirst = <T extends { total: number }>(parts: T[]): T[] =>
  parts.sort((a, b) => b.total - a.total);

function groupBy<Key>(charges: readonly Charge[], keyOf: (charge: Charge) => Key): [Key, Charge[]][] {
  const groups = new Map<Key, Charge[]>();
  for (const charge of charges) {
    const key = keyOf(charge);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(charge);
  }
  return [...groups];
}

/** Splits what the meter counted in several ways. Each way puts every charge in exactly one part. */
export function breakDown(
  program: Program,
  { charges, classes }: { charges: readonly Charge[]; classes: readonly WorkloadClass[] },
  map: SourceMap,
): Breakdown {
  const units = sum(classes.map((group) => group.units));
  const partOf = (some: readonly Charge[], extra = 0, count = ({ counts }: Charge) => sum(counts)): Part => {
    const total = extra + sum(some.map((charge) => charge.price * count(charge)));
    const executed = some.filter(({ term, instruction }) => term === "execution" && fuelOf([instruction]));
    return { total, cost: total / units, instructions: sum(executed.map(count)) / units };
  };
  const lineOf = (instruction: Instruction) => map.lines.get(instruction) ?? null;
  const nameOf = (index: number) =>
    map.names[index] ?? (index === program.entry ? "run" : `function ${index}`);

  const byInstruction = groupBy(charges, (charge) => charge.instruction)
    .sort(([a], [b]) => a.position - b.position)
    .map(([instruction, own]) => {
      const site: Site = {
        function: nameOf(own[0].functionIndex),
        position: instruction.position,
        opcode: instruction.op.name,
        line: lineOf(instruction),
        runs: sum(own.flatMap(({ term, counts }) => (term === "execution" ? counts : []))),
      };
      const [flip, stall] = ["flip", "stall"].map((name) => own.find(({ term }) => term === name));
      return { site, own, flip, stall };
    });
  const overhead = partOf([], sum(classes.map((group) => group.overhead)));
  const groups = groupBy(charges, ({ term, instruction }) =>
    term === "execution" ? groupOf(program.rules, instruction).name : `${term}s`,
  )
    .map(([name, own]) => ({ name, ...partOf(own) }))
    .concat({ name: OVERHEAD_NAME, ...overhead });

  return {
    ...partOf(charges, overhead.total),
    units,
    overhead,
    lines: groupBy(charges, (charge) => lineOf(charge.instruction))
      .map(([line, own]) => ({ line, ...partOf(own) }))
      .sort((a, b) => (a.line ?? Infinity) - (b.line ?? Infinity)),
    functions: dearestFirst(
      groupBy(charges, (charge) => charge.functionIndex).map(([index, own]) => ({
        name: nameOf(index),
        ...partOf(own),
      })),
    ),
    groups: dearestFirst(groups.filter(({ total, instructions }) => total + instructions > 0)),
    classes: classes.map((group, index) => {
      const part = partOf(charges, group.overhead, ({ counts }) => counts[index]);
      return { name: group.name, units: group.units, meanCost: part.total / (group.units || 1), ...part };
    }),
    branches: dearestFirst(
      byInstruction.flatMap(({ site, flip }) => {
        if (!flip) return [];
        const [flips, { total, cost }] = [sum(flip.counts), partOf([flip])];
        return { ...site, flips, flipRate: flips / (site.runs || 1), total, cost };
      }),
    ),
    stalls: dearestFirst(
      byInstruction.flatMap(({ site, stall }) => {
        if (!stall?.counts.some(Boolean)) return [];
        const [stalls, { total, cost }] = [sum(stall.counts), partOf([stall])];
        return { ...site, stalls, stallRate: stalls / site.runs, total, cost };
      }),
    ),
    sites: byInstruction.map(({ site, own }) => ({ ...site, ...partOf(own) })),
  };
}

export interface Difference {
  name: string;
  cost: number;
  otherCost: number;
}

/** Sets parts beside those of the same name in another breakdown, the largest difference first. */
export function compareParts(
  ours: readonly { name: string; cost: number }[],
  theirs: readonly { name: string; cost: number }[],
): Difference[] {
  const costIn = (parts: typeof ours, name: string) =>
    sum(parts.filter((part) => part.name === name).map(({ cost }) => cost));
  return [...new Set([...ours, ...theirs].map(({ name }) => name))]
    .map((name) => ({ name, cost: costIn(ours, name), otherCost: costIn(theirs, name) }))
    .sort((a, b) => Math.abs(b.cost - b.otherCost) - Math.abs(a.cost - a.otherCost));
}
