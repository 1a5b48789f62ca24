export interface Limits {
  fileBytes: number;
  /** Code and global sections plus the data's span. One first-level cache, so the model can ignore misses. */
  sizeBytes: number;
  /** Executed instructions a call, not counting `block`, `loop` and `end`. This bounds a proof's time. */
  fuel: number;
  // Without the next five, whether the host's stack overflows would depend on the engine's tier.
  callDepth: number;
  nesting: number;
  locals: number;
  operands: number;
  globals: number;
  /** Engines disagree on how large a table may be declared, even an unused one. */
  tableEntries: number;
}

/** Scratch starts at 0, and the output buffer lies just under the data. */
export interface Layout {
  scratchEnd: number;
  /** Where a task that takes bytes finds them. */
  inputStart: number;
  dataStart: number;
}

export interface OpcodeGroup {
  name: string;
  weight: number;
  /** Separated by spaces. */
  opcodes: string;
}

export interface CostTable {
  /** An opcode that is in no group is not admitted. */
  groups: readonly OpcodeGroup[];
  /** Engines turn these into multiplications. */
  divideByConstant: number;
  remainderByConstant: number;
  /** One of `branches` went another way than the last time that it ran. */
  flip: number;
  branches: readonly string[];
  /** A two-way branch's flip is free if the streak that it ends is as long as the last one in that way. */
  learnsStreaks?: boolean;
  /** x86-64 has no conditional move of these types, so a `select` of one is a branch, and flips like one. */
  branchingSelects: readonly string[];
  /** A load that the processor cannot serve from one earlier store of the same call, and so has to wait. */
  stall: number;
  /** A stall waits for all earlier stores, so none of them can cause another. */
  stallSettlesStores?: boolean;
  /** A float multiplication, division or root with a subnormal operand or result. Rules 1 do not look for these. */
  subnormal?: number;
  /** One turn of the harness's loop around a string task's step. */
  step: number;
  /** The next step waits for this one's result. The longest chain that ends there costs this many times its weights more. */
  wait?: number;
}

/** All that decides a verdict or a cost, besides the task. Plain data, so it can go to any thread or machine. */
export interface Rules {
  version: number;
  limits: Limits;
  layout: Layout;
  cost: CostTable;
}

const groupsByTable = new WeakMap<CostTable, Map<string, OpcodeGroup>>();

export function groupsByOpcode({ cost }: Rules): ReadonlyMap<string, OpcodeGroup> {
  let groups = groupsByTable.get(cost);
  if (!groups) {
    groups = new Map(cost.groups.flatMap((group) => group.opcodes.split(" ").map((name) => [name, group])));
    groupsByTable.set(cost, groups);
  }
  return groups;
}
