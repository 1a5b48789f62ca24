import type { ValueType } from "./opcodes.js";
import type { FunctionType, Instruction, Program, ProgramFunction } from "./program.js";

export interface Operand {
  /** Null only in unreachable code. */
  type: ValueType | null;
  /** Null where the value came through a block's edge, a branch or a call. */
  producer: Instruction | null;
}

export interface StackUse {
  /** What each instruction pops, deepest first. A value is popped by at most one instruction. */
  operands: Map<Instruction, readonly Operand[]>;
  /** What each instruction pushes. A value is the same object here and in `operands`. */
  results: Map<Instruction, readonly Operand[]>;
  maxHeight: number;
  maxNesting: number;
  maxLoopNesting: number;
  /** See `SHAPE_LIMITS.handedValues`. */
  handedValues: number;
}

interface Frame {
  type: FunctionType;
  isLoop: boolean;
  floor: number;
}

const UNKNOWN: Operand = { type: null, producer: null };

/** Follows the operand stack through a valid function. It stops early once the stack is over `heightLimit`. */
export function traceStack(program: Program, fn: ProgramFunction, heightLimit = Infinity): StackUse {
  const use: StackUse = {
    operands: new Map(),
    results: new Map(),
    maxHeight: 0,
    maxNesting: 0,
    maxLoopNesting: 0,
    handedValues: 0,
  };
  const stack: Operand[] = [];
  const frames: Frame[] = [{ type: fn.type, isLoop: false, floor: 0 }];
  const frameAt = (depth: number) => frames[frames.length - 1 - depth];
  const labelTypes = (depth: number) => frameAt(depth).type[frameAt(depth).isLoop ? "params" : "results"];
  const handOn = ({ length }: readonly ValueType[]): void => {
    if (length > 1) use.handedValues += length;
  };

  for (const instruction of fn.body) {
    const { op, index, type } = instruction;
    const pop = (count: number): Operand[] => {
      // After a branch the stack is polymorphic, and yields whatever is asked of it.
      const present = stack.splice(Math.max(frameAt(0).floor, stack.length - count));
      const popped = [...Array<Operand>(count - present.length).fill(UNKNOWN), ...present];
      use.operands.set(instruction, popped);
      return popped;
    };
    const push = (types: readonly (ValueType | null)[], producer: Instruction | null = instruction): void => {
      const values = types.map((pushed) => ({ type: pushed, producer }));
      use.results.set(instruction, values);
      stack.push(...values);
    };
    const leave = (count: number): void => {
      pop(count);
      stack.length = frameAt(0).floor;
    };

    if (op.immediate === "block") [type.params, type.results].forEach(handOn);
    else if (op.name === "call") handOn(program.functions[index].type.results);
    else if (op.name === "return") handOn(fn.type.results);
    else if (op.name.startsWith("br")) [...instruction.labels, index].map(labelTypes).forEach(handOn);

    switch (op.name) {
      case "block":
      case "loop":
      case "if":
        pop(type.params.length + (op.name === "if" ? 1 : 0));
        frames.push({ type, isLoop: op.name === "loop", floor: stack.length });
        if (op.name === "loop") {
          use.maxLoopNesting = Math.max(use.maxLoopNesting, frames.filter(({ isLoop }) => isLoop).length);
        }
        push(type.params, null);
        break;
      case "else":
        leave(frameAt(0).type.results.length);
        push(frameAt(0).type.params, null);
        break;
      case "end":
        leave(frameAt(0).type.results.length);
        push((frames.pop() as Frame).type.results, null);
        break;
      case "br":
        leave(labelTypes(index).length);
        break;
      case "br_table":
        leave(labelTypes(index).length + 1);
        break;
      case "br_if":
        pop(labelTypes(index).length + 1);
        push(labelTypes(index), null);
        break;
      case "return":
        leave(fn.type.results.length);
        break;
      case "unreachable":
        leave(0);
        break;
      case "call":
        pop(program.functions[index].type.params.length);
        push(program.functions[index].type.results, null);
        break;
      case "select": {
        const [first, second] = pop(3);
        push([first.type ?? second.type]);
        break;
      }
      case "drop":
      case "local.set":
      case "global.set":
        pop(1);
        break;
      case "local.get":
      case "local.tee":
        pop(op.name === "local.tee" ? 1 : 0);
        push([fn.locals[index]]);
        break;
      case "global.get":
        pop(0);
        push([program.globals[index].type]);
        break;
      default:
        pop(op.params.length);
        push(op.results);
    }
    use.maxHeight = Math.max(use.maxHeight, stack.length);
    use.maxNesting = Math.max(use.maxNesting, frames.length - 1);
    if (use.maxHeight > heightLimit) break;
  }
  return use;
}
