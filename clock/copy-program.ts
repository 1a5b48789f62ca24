import type { Abi } from "../wasm/abi.js";
import { asm, type Code, encode, zeroOf } from "../wasm/assembler.js";
import { type ModuleBuilder, Scope, type Variable } from "../wasm/module-builder.js";
import { canonicalise, visibleNans } from "../wasm/nan.js";
import { opcodeNamed } from "../wasm/opcodes.js";
import { type Instruction, type Program, type ProgramFunction, reachableFunctions } from "../wasm/program.js";

export interface Copy {
  abi: Abi;
  /** Gives a number task's input, or a step's `left`. The other arguments are fixed addresses. */
  argument: Code;
  /** What takes the place of an instruction that is neither control nor about a variable. */
  rewrite(instruction: Instruction, scope: Scope): Code | undefined;
  canonicalNans: boolean;
}

/**
 * Copies a program into a module with no guard at all, so it is only for inputs on which the program is known to be
 * right. Gives the body of `run`, inlined into `scope`: it resets the globals, and leaves the result's bits (0 for none).
 */
export function copyProgram(builder: ModuleBuilder, scope: Scope, program: Program, copy: Copy): Code {
  const reachable = reachableFunctions(program);
  const globals = new Map<number, Variable>();
  for (const { op, index } of reachable.flatMap((fn) => program.functions[fn].body)) {
    if (op.name !== "global.set" || globals.has(index)) continue;
    const { type } = program.globals[index];
    globals.set(index, reachable.length === 1 ? scope.local(type) : builder.addGlobal(type));
  }
  const functions = new Map<number, number>();

  const inline = (fn: ProgramFunction, own: Scope, args: readonly Code[]): Code => {
    const locals = fn.locals.map((type) => own.local(type));
    const nans = copy.canonicalNans ? visibleNans(program, fn) : undefined;
    let depth = 0;
    const copyOf = (instruction: Instruction): Code => {
      const { op, index } = instruction;
      const use = op.name.slice(-3) as keyof Variable;
      if (op.name === "end") depth--;
      if (op.name === "return") return asm`br ${depth}`;
      if (op.immediate === "local") return locals[index][use];
      if (op.immediate === "global")
        return globals.get(index)?.[use] ?? [program.globals[index].initial.bytes];
      if (op.immediate === "function") return encode(op, functions.get(index));
      if (op.immediate !== "block") return copy.rewrite(instruction, own) ?? [instruction.bytes];
      depth++;
      return builder.openBlock(op, instruction.type);
    };
    return [
      locals.map((local, n) => [args[n] ?? zeroOf(fn.locals[n]), local.set]),
      builder.openBlock(opcodeNamed("block"), { params: [], results: fn.type.results }),
      fn.body.map((each) => [copyOf(each), nans?.has(each) ? canonicalise(each.op, own) : []]),
    ];
  };

  for (const index of reachable.slice(0, -1)) {
    const fn = program.functions[index];
    const own = new Scope(fn.type);
    const args = own.params.map(({ get }) => get);
    functions.set(index, builder.addFunction(own, inline(fn, own, args)));
  }
  const { returns } = copy.abi;
  return [
    [...globals].map(([index, global]) => [program.globals[index].initial.bytes, global.set]),
    inline(program.functions[program.entry], scope, argumentsOf(copy)),
    returns === "f32" ? asm`i32.reinterpret_f32` : returns ? [] : asm`i32.const 0`,
  ];
}

function argumentsOf({ abi, argument }: Copy): Code[] {
  const { input, output } = abi.memory;
  const number = abi.input === "f32" ? asm`${argument} f32.reinterpret_i32` : argument;
  return [
    input.start < input.end ? asm`i32.const ${input.start}` : number,
    ...(abi.takesOut ? [asm`i32.const ${output.start}`] : []),
    ...(abi.takesLeft ? [argument] : []),
  ];
}

/** A load or store, after code that takes its address from a variable and leaves the one to use. */
export function withAddress(access: Instruction, scope: Scope, change: (address: Variable) => Code): Code {
  const address = scope.temporary("address", "i32");
  const value = access.op.params.length > 1 ? scope.temporary("value", access.op.params[1]) : undefined;
  return [value?.set ?? [], address.set, change(address), value?.get ?? [], access.bytes];
}
