import { asm, type Code, encode, unsignedLeb } from "../../wasm/assembler.js";
import type { ByteReader } from "../../wasm/byte-reader.js";
import { TYPE_CODES } from "../../wasm/opcodes.js";
import { type Instruction, type Program, reachableFunctions } from "../../wasm/program.js";
import { SECTION, splitSections } from "../../wasm/read-module.js";
import { entriesOf, exportOf, sized, vector, withSections } from "./sections.js";

const ascending = (indices: Iterable<number>): number[] => [...new Set(indices)].sort((a, b) => a - b);

/** The indices of the functions that `onlyRun` keeps, in its order. */
export const keptFunctions = (program: Program): number[] => ascending(reachableFunctions(program));

/**
 * The module with only the functions and globals that `run` can reach, and with `data` in the place of its own.
 * Indices are renumbered, and no other instruction changes: what is scored is what the compiler made.
 */
export function onlyRun(program: Program, data: Uint8Array): Uint8Array {
  const functions = keptFunctions(program);
  const globals = ascending(
    functions
      .flatMap((index) => program.functions[index].body)
      .flatMap(({ op, index }) => (op.immediate === "global" ? [index] : [])),
  );
  const renumbered = ({ op, index, bytes }: Instruction): Code => {
    if (op.immediate === "function") return encode(op, functions.indexOf(index));
    return op.immediate === "global" ? encode(op, globals.indexOf(index)) : [bytes];
  };

  const sections = splitSections(program.bytes);
  const [signatures, code] = [SECTION.function, SECTION.code].map((id) => sections.get(id) as ByteReader);
  const types = signatures.vector(() => signatures.u32());
  const bodyStarts = code.vector(() => code.part().position);
  const bodyOf = (index: number): Code => {
    const { body } = program.functions[index];
    const locals = program.bytes.subarray(bodyStarts[index], body[0].position);
    return sized([locals, body.map(renumbered)]);
  };
  const globalOf = (index: number): Code => {
    const { type, mutable, initial } = program.globals[index];
    return [TYPE_CODES[type], Number(mutable), initial.bytes, asm`end`];
  };
  const hasMemory = entriesOf(program.bytes, SECTION.memory).count > 0;
  const onePage = [0, 1];
  const segment = [0, asm`i32.const ${program.rules.layout.dataStart} end`, sized([data])];
  return withSections(program.bytes, {
    [SECTION.function]: vector(functions.map((index) => unsignedLeb(types[index]))),
    [SECTION.memory]: vector(hasMemory ? [onePage] : []),
    [SECTION.global]: vector(globals.map(globalOf)),
    [SECTION.export]: vector([
      exportOf("run", "function", functions.indexOf(program.entry)),
      ...(hasMemory ? [exportOf("memory", "memory", 0)] : []),
    ]),
    [SECTION.code]: vector(functions.map(bodyOf)),
    [SECTION.data]: vector(data.length > 0 ? [segment] : []),
  });
}
