import type { Limits, Rules } from "../rules/rules.js";
import { ByteReader } from "./byte-reader.js";
import { PAGE_BYTES, SHAPE_LIMITS } from "./limits.js";
import type {
  DataSegment,
  FunctionType,
  Instruction,
  Program,
  ProgramFunction,
  ProgramGlobal,
} from "./program.js";
import { checkWidth, readInstruction, readValueType, typeAt } from "./read-instruction.js";
import { invalid, NO_EXCEPTIONS, overLimit, unsupported } from "./refusal.js";

export const HEADER = [0x00, 0x61, 0x73, 0x6d, 0x01, 0x00, 0x00, 0x00];

export const SECTION = {
  custom: 0,
  type: 1,
  import: 2,
  function: 3,
  table: 4,
  memory: 5,
  global: 6,
  export: 7,
  start: 8,
  element: 9,
  code: 10,
  data: 11,
  dataCount: 12,
  tag: 13,
} as const;

/** Decodes a module and refuses what is not admitted. It does not validate: `admit` has the engine do that. */
export function readModule(bytes: Uint8Array, rules: Rules, limits: Limits): Program {
  const { dataStart } = rules.layout;
  const sections = splitSections(bytes);
  const items = <T>(id: number, readItem: (reader: ByteReader, index: number) => T): T[] => {
    const reader = sections.get(id);
    return reader ? entries(reader, (index) => readItem(reader, index)) : [];
  };

  items(SECTION.import, refuseImport);
  if (sections.has(SECTION.start)) {
    throw unsupported(
      "A start function is not admitted, since its work would not be counted. Make top-level values " +
        "constants, and put tables in data (in AssemblyScript: memory.data<u8>([...])). Strings, arrays and `new` " +
        "bring one in too: write bytes with store<u8> instead.",
    );
  }
  if (sections.has(SECTION.tag)) throw unsupported(NO_EXCEPTIONS);
  items(SECTION.table, (reader) => checkTable(reader, limits));
  items(SECTION.memory, checkMemory);
  items(SECTION.element, checkElements);

  // The size is checked before any code is decoded, which keeps a huge module quick and small.
  const data = items(SECTION.data, (reader) => readData(reader, dataStart));
  const dataEnd = data.reduce(
    (end, segment) => Math.max(end, segment.address + segment.bytes.length),
    dataStart,
  );
  const codeSize =
    (sections.get(SECTION.code)?.remaining ?? 0) + (sections.get(SECTION.global)?.remaining ?? 0);
  const size = codeSize + dataEnd - dataStart;
  if (size > limits.sizeBytes || dataEnd > PAGE_BYTES) {
    const parts = `Code and globals (${codeSize} bytes) plus the data's span (bytes ${dataStart} to ${dataEnd}) come to`;
    const limit = Math.min(limits.sizeBytes, codeSize + PAGE_BYTES - dataStart);
    throw overLimit(
      parts,
      size,
      limit,
      `Shrink the code or the tables, and pack data from byte ${dataStart} up.`,
    );
  }

  const types = items(SECTION.type, readFunctionType);
  const signatures = items(SECTION.function, (reader) => typeAt(types, reader.u32()));
  const globals = items(SECTION.global, readGlobal);
  if (globals.length > limits.globals) {
    throw overLimit(
      "The number of globals is",
      globals.length,
      limits.globals,
      "Use locals or data instead.",
    );
  }
  const functions = items(SECTION.code, (reader, index) => {
    if (index >= signatures.length) throw invalid("it has more function bodies than functions");
    return readFunction(reader.part(), signatures[index], types, limits);
  });
  return {
    rules,
    bytes,
    functions,
    globals,
    data,
    size,
    entry: findEntry(items(SECTION.export, readExport)),
  };
}

export function splitSections(bytes: Uint8Array): Map<number, ByteReader> {
  if (bytes.length === 0) throw invalid("the file is empty");
  if (!HEADER.every((byte, index) => bytes[index] === byte))
    throw invalid("it does not begin as a module does");
  const reader = new ByteReader(bytes, HEADER.length);
  const sections = new Map<number, ByteReader>();
  while (reader.remaining > 0) {
    const id = reader.byte();
    const content = reader.part();
    if (id > SECTION.tag) throw invalid(`it has a section of unknown kind ${id}`);
    if (sections.has(id)) throw invalid(`it has two sections of kind ${id}`);
    if (id !== SECTION.custom) sections.set(id, content);
  }
  return sections;
}

function entries<T>(reader: ByteReader, readEntry: (index: number) => T): T[] {
  const count = new ByteReader(reader.bytes, reader.position, reader.end).u32();
  if (count > SHAPE_LIMITS.sectionEntries && count <= reader.remaining) {
    throw overLimit(
      "The number of entries in one section is",
      count,
      SHAPE_LIMITS.sectionEntries,
      "Remove the unused ones.",
    );
  }
  return reader.vector(readEntry);
}

function quoted(name: string): string {
  return JSON.stringify(name.slice(0, 60));
}

function refuseImport(reader: ByteReader): never {
  const name = quoted(`${reader.name()}.${reader.name()}`);
  throw unsupported(
    `Imports are not admitted, and the module imports ${name}. Define all that it needs in the file.`,
  );
}

function readFunctionType(reader: ByteReader): FunctionType {
  if (reader.byte() !== 0x60)
    throw unsupported("Only plain function types are admitted. Build without GC types.");
  const [params, results] = [0, 1].map(() => reader.vector(() => readValueType(reader)));
  checkWidth("parameters in one type", params, SHAPE_LIMITS.parameters);
  checkWidth("results in one type", results, SHAPE_LIMITS.values);
  return { params, results };
}

/** Reads a minimum and an optional maximum, and gives the minimum. */
function readBounds(reader: ByteReader, what: string): number {
  const flags = reader.byte();
  if (flags > 1) throw unsupported(`A shared or 64-bit ${what} is not admitted. Declare a plain one.`);
  const minimum = reader.u32();
  if (flags === 1) reader.u32();
  return minimum;
}

function checkTable(reader: ByteReader, limits: Limits): void {
  if (reader.byte() !== FUNCREF)
    throw unsupported("Only a table of functions is tolerated. Remove the table.");
  const entries = readBounds(reader, "table");
  if (entries > limits.tableEntries) {
    throw overLimit(
      "The table's length is",
      entries,
      limits.tableEntries,
      "Nothing can use a table: remove it.",
    );
  }
}

function checkMemory(reader: ByteReader, index: number): void {
  if (index > 0) throw unsupported("Only one memory is admitted. Keep all data in the first.");
  readBounds(reader, "memory");
}

const ELEMENT_FLAGS = { notActive: 1, namesTable: 2, expressions: 4 };
const REF = { null: 0xd0, func: 0xd2 };
const FUNCREF = 0x70;

/** Nothing can use a table's elements, but engines differ in which forms are valid. Only the oldest pass. */
function checkElements(reader: ByteReader): void {
  const require = (holds: boolean): void => {
    if (!holds)
      throw unsupported("An element segment has a form that is not admitted. Nothing can use it: remove it.");
  };
  const flags = reader.u32();
  const { notActive, namesTable, expressions } = ELEMENT_FLAGS;
  require(flags < 2 * expressions);
  if (!(flags & notActive)) {
    if (flags & namesTable) reader.u32();
    readConstant(reader);
  }
  if (flags & (notActive | namesTable)) require(reader.byte() === (flags & expressions ? FUNCREF : 0));
  entries(reader, () => {
    if (!(flags & expressions)) return reader.u32();
    const opcode = reader.byte();
    if (opcode === REF.func) reader.u32();
    else require(opcode === REF.null && reader.byte() === FUNCREF);
    require(readInstruction(reader, []).op.name === "end");
  });
}

function readConstant(reader: ByteReader): Instruction {
  const constant = readInstruction(reader, []);
  if (constant.op.name.endsWith(".const") && readInstruction(reader, []).op.name === "end") return constant;
  throw unsupported("A global's value or a segment's address is computed. Give it as one constant.");
}

function readGlobal(reader: ByteReader): ProgramGlobal {
  const [type, flags] = [readValueType(reader), reader.byte()];
  if (flags > 1) throw unsupported("A shared global is not admitted. Declare a plain one.");
  return { type, mutable: flags === 1, initial: readConstant(reader) };
}

function readData(reader: ByteReader, dataStart: number): DataSegment {
  const mode = reader.u32();
  if (mode === 1) throw unsupported(`Passive data is not admitted. Give it an address from ${dataStart} up.`);
  if (mode > 2 || (mode === 2 && reader.u32() !== 0)) throw invalid("a data segment names no memory");
  const address = Number(readConstant(reader).value);
  if (address < dataStart) {
    throw unsupported(`Data at byte ${address} is not admitted. Place all data from byte ${dataStart} up.`);
  }
  return { address, bytes: reader.take(reader.u32()) };
}

function readFunction(
  reader: ByteReader,
  type: FunctionType,
  types: readonly FunctionType[],
  limits: Limits,
): ProgramFunction {
  const groups = reader.vector(() => ({ count: reader.u32(), type: readValueType(reader) }));
  const count = groups.reduce((sum, group) => sum + group.count, type.params.length);
  if (count > limits.locals) {
    throw overLimit("The number of locals in one function is", count, limits.locals, "Reuse locals.");
  }
  const locals = [...type.params, ...groups.flatMap((group) => Array(group.count).fill(group.type))];
  const body: Instruction[] = [];
  while (reader.remaining > 0) body.push(readInstruction(reader, types));
  return { type, locals, body };
}

interface Export {
  name: string;
  isFunction: boolean;
  index: number;
}

function readExport(reader: ByteReader): Export {
  return { name: reader.name(), isFunction: reader.byte() === 0, index: reader.u32() };
}

function findEntry(exports: readonly Export[]): number {
  const functions = exports.filter((entry) => entry.isFunction);
  const run = functions.find((entry) => entry.name === "run");
  if (run) return run.index;
  const found = functions.slice(0, 8).map((entry) => quoted(entry.name));
  throw unsupported(
    `The module exports no function "run" (found: ${found.join(", ") || "none"}). ` +
      "Export the function that solves the task under that name, as its signature shows, with no Markdown fence around the source.",
  );
}
