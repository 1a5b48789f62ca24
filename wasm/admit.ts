import { messageOf } from "../base/errors.js";
import { groupsByOpcode, type Limits } from "../rules/rules.js";
import type { Abi } from "./abi.js";
import { oracleLimits, SHAPE_LIMITS } from "./limits.js";
import { isFloatArithmetic } from "./opcodes.js";
import { traceStack } from "./operands.js";
import { type FunctionType, type Program, reachableFunctions } from "./program.js";
import { readModule } from "./read-module.js";
import { invalid, overLimit, Refusal, unsupported } from "./refusal.js";
import { repeatingLoops } from "./segments.js";

export type Role = "solution" | "oracle";

export type Admission = { program: Program } | { reason: string; kind: Refusal["kind"] };

/**
 * Decides whether a module may be graded. The engine validates the original bytes, so no index in an
 * admitted program can name a local, global, function or label that instrumentation adds later.
 */
export function admit(bytes: Uint8Array, abi: Abi, role: Role = "solution"): Admission {
  try {
    return { program: admitted(bytes, abi, role) };
  } catch (error) {
    if (error instanceof Refusal) return { reason: error.message, kind: error.kind };
    throw error;
  }
}

/** As `admit`, for a module that is expected to pass. Throws a Refusal. */
export function admitted(bytes: Uint8Array, abi: Abi, role: Role = "solution"): Program {
  const limits = role === "oracle" ? oracleLimits(abi.rules) : abi.rules.limits;
  if (bytes.length > limits.fileBytes) {
    throw overLimit(
      "The module's length in bytes is",
      bytes.length,
      limits.fileBytes,
      "Strip its custom sections.",
    );
  }
  // Reading comes first because it can say what to do about a feature that the engine merely rejects.
  const program = readModule(bytes, abi.rules, limits);
  validate(bytes);
  checkOpcodes(program);
  checkSignature(program, abi);
  checkStacks(program, limits);
  checkLoops(program);
  checkCalls(program, limits);
  if (!abi.floatArithmetic) refuseFloatArithmetic(program);
  return program;
}

function validate(bytes: Uint8Array): void {
  const source = bytes as Uint8Array<ArrayBuffer>;
  if (WebAssembly.validate(source)) return;
  let detail = "the engine refuses it";
  try {
    new WebAssembly.Module(source);
  } catch (error) {
    detail = messageOf(error).replace("WebAssembly.Module(): ", "");
  }
  throw invalid(detail);
}

function checkOpcodes({ functions, rules }: Program): void {
  const priced = groupsByOpcode(rules);
  const found = functions.flatMap((fn) => fn.body).find(({ op }) => !priced.has(op.name));
  if (found)
    throw unsupported(`This task's rules do not admit ${found.op.name}. Use the opcodes in TASK.md.`);
}

function checkSignature(program: Program, abi: Abi): void {
  const show = ({ params, results }: FunctionType) =>
    `(${params.join(", ")}) -> ${results.join(", ") || "nothing"}`;
  const found = show(program.functions[program.entry].type);
  const needed = show({
    params: [abi.input, ...[abi.takesOut, abi.takesLeft].filter(Boolean).map(() => "i32" as const)],
    results: abi.returns ? [abi.returns] : [],
  });
  if (found !== needed) {
    throw unsupported(
      `"run" has the type ${found}, and this task calls it as ${needed}. Change its signature.`,
    );
  }
}

function checkStacks(program: Program, limits: Limits): void {
  let handed = 0;
  for (const fn of program.functions) {
    const { maxHeight, maxNesting, maxLoopNesting, handedValues } = traceStack(program, fn, limits.operands);
    handed += handedValues;
    if (maxLoopNesting > SHAPE_LIMITS.loopNesting) {
      throw overLimit("Loops nest to a depth of", maxLoopNesting, SHAPE_LIMITS.loopNesting, "Flatten them.");
    }
    if (maxHeight > limits.operands) {
      throw overLimit("The operand stack reaches", maxHeight, limits.operands, "Keep values in locals.");
    }
    if (maxNesting > limits.nesting) {
      throw overLimit(
        "Blocks nest to a depth of",
        maxNesting,
        limits.nesting,
        "Flatten them, or use a table.",
      );
    }
  }
  if (handed > SHAPE_LIMITS.handedValues) {
    const what = "The values that blocks, branches and calls hand on several at a time come to";
    throw overLimit(what, handed, SHAPE_LIMITS.handedValues, "Keep them in locals or scratch.");
  }
}

function checkLoops({ functions }: Program): void {
  const loops = functions.reduce((sum, fn) => sum + repeatingLoops(fn).size, 0);
  if (loops > SHAPE_LIMITS.loops) {
    throw overLimit("The number of loops is", loops, SHAPE_LIMITS.loops, "Share them in functions.");
  }
}

function checkCalls(program: Program, limits: Limits): void {
  const depths = new Map<number, number>();
  const callers = new Set<number>();
  const tooDeep = () =>
    unsupported(
      `Calls nest more than ${limits.callDepth} functions deep, which is the limit. Inline some of them.`,
    );

  const depthOf = (index: number): number => {
    let depth = depths.get(index);
    if (depth !== undefined) return depth;
    if (callers.has(index)) throw unsupported("Recursion is not admitted. Use a loop.");
    if (callers.size >= limits.callDepth) throw tooDeep();
    callers.add(index);
    depth = 1;
    for (const instruction of program.functions[index].body) {
      if (instruction.op.name === "call") depth = Math.max(depth, 1 + depthOf(instruction.index));
    }
    callers.delete(index);
    if (depth > limits.callDepth) throw tooDeep();
    depths.set(index, depth);
    return depth;
  };
  for (const index of program.functions.keys()) depthOf(index);
  const { length } = reachableFunctions(program);
  if (length > SHAPE_LIMITS.functions) {
    throw overLimit(
      "The number of functions in use is",
      length,
      SHAPE_LIMITS.functions,
      "Inline the small ones.",
    );
  }
}

function refuseFloatArithmetic(program: Program): void {
  const found = program.functions.flatMap((fn) => fn.body).find(({ op }) => isFloatArithmetic(op));
  if (found) throw unsupported(`This task does not admit float arithmetic (${found.op.name}). Use integers.`);
}
