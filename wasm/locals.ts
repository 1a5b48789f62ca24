import { asm, type Code, zeroOf } from "./assembler.js";
import type { ModuleBuilder, Scope, Variable } from "./module-builder.js";
import type { ValueType } from "./opcodes.js";
import { type Program, type ProgramFunction, reachableFunctions } from "./program.js";
import { edgesOf, repeatingLoops, segmentsOf } from "./segments.js";

/** An engine's compiler does work for every local on every edge. This bounds their product. */
const LOCALS_TIMES_EDGES = 2 ** 15;

/** An edge or a call may move every local that is live across it, for one unit of fuel. */
const LIVE_IN_REPEATED_CODE = 16;

/** How many locals of each function the engine is left to manage. */
export function engineLocalsOf(program: Program): number {
  const instructions = reachableFunctions(program).flatMap((index) => program.functions[index].body);
  return Math.floor(LOCALS_TIMES_EDGES / instructions.reduce((sum, each) => sum + edgesOf(each), 1));
}

/**
 * The locals that are kept in globals, which cost nothing until they are used: the least used, past the two bounds
 * above. The choice decides only how fast a program is checked. Any other would compute the same.
 */
export function localsToEvict(fn: ProgramFunction, room: number, isCalled: boolean): Set<number> {
  const uses = new Map<number, number>();
  const live = new Set<number>();
  for (const segment of segmentsOf(fn)) {
    const written = new Set<number>();
    for (const { op, index } of segment) {
      if (op.immediate !== "local") continue;
      uses.set(index, (uses.get(index) ?? 0) + 1);
      if (op.name !== "local.get") written.add(index);
      else if (!written.has(index)) live.add(index);
    }
  }
  const byUse = [...uses].sort(([, a], [, b]) => b - a).map(([index]) => index);
  const repeats = isCalled || repeatingLoops(fn).size > 0;
  const evicted = new Set(
    repeats ? byUse.filter((index) => live.has(index)).slice(LIVE_IN_REPEATED_CODE) : [],
  );
  for (const index of byUse.filter((each) => !evicted.has(each)).slice(room)) evicted.add(index);
  return evicted;
}

export interface Locals {
  /** By the program's own indices. A local that no instruction names has no place. */
  variables: ReadonlyMap<number, Variable>;
  /** Goes at the function's start. */
  enter: Code;
}

/** Gives a function's locals their places. Nothing recurses, so one global for each evicted local is enough. */
export function placeLocals(
  builder: ModuleBuilder,
  scope: Scope,
  fn: ProgramFunction,
  params: readonly Variable[],
  { evicted, isCalled }: { evicted: ReadonlySet<number>; isCalled: boolean },
): Locals {
  const variables = new Map<number, Variable>();
  const enter: Code[] = [];
  let visit: Variable | undefined;
  for (const { op, index } of fn.body) {
    if (op.immediate !== "local" || variables.has(index)) continue;
    const [type, param] = [fn.locals[index], params.at(index)];
    if (param && !evicted.has(index)) variables.set(index, param);
    else if (!param && evicted.has(index) && isCalled) {
      visit ??= builder.addGlobal("i64");
      variables.set(index, zeroUntilSet(builder, type, visit));
    } else {
      const variable = evicted.has(index) ? builder.addGlobal(type) : scope.local(type);
      variables.set(index, variable);
      enter.push([param?.get ?? zeroOf(type), variable.set]);
    }
  }
  if (visit) enter.push(asm`${visit.get} i64.const 1 i64.add ${visit.set}`);
  return { variables, enter };
}

/** Reads as zero unless it was set in this `visit` to its function, so a call need not clear it. */
function zeroUntilSet(builder: ModuleBuilder, type: ValueType, visit: Variable): Variable {
  const [value, setIn] = [builder.addGlobal(type), builder.addGlobal("i64")];
  const set = [value.set, visit.get, setIn.set];
  return {
    get: asm`${value.get} ${zeroOf(type)} ${setIn.get} ${visit.get} i64.eq select`,
    set,
    tee: [set, value.get],
  };
}
