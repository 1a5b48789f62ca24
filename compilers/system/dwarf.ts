import { ByteReader } from "../../wasm/byte-reader.js";
import { HEADER, SECTION } from "../../wasm/read-module.js";
import type { DebugInfo } from "../source-map.js";

const FUNCTION_NAMES = 1;
/** The linker moves the lines of a function that it dropped to the top of the address space. */
const DROPPED = 2 ** 31;

/** The opcodes of a line-number program that matter here, from section 6.2.5 of DWARF 4. */
const STANDARD = {
  extended: 0,
  copy: 1,
  advancePc: 2,
  advanceLine: 3,
  setFile: 4,
  constAddPc: 8,
  fixedAdvancePc: 9,
};
const EXTENDED = { endSequence: 1, setAddress: 2 };

/** Reads the function names and the DWARF 4 line tables of a module built from one file, `fileName`. */
export function readDebugInfo(module: Uint8Array, fileName: string): DebugInfo {
  const custom = new Map<string, ByteReader>();
  let codeStart = 0;
  for (const reader = new ByteReader(module, HEADER.length); reader.remaining > 0; ) {
    const [id, content] = [reader.byte(), reader.part()];
    if (id === SECTION.code) codeStart = content.position;
    if (id === SECTION.custom) custom.set(content.name(), content);
  }
  const table = custom.get(".debug_line");
  const rows: Row[] = [];
  while (table?.remaining)
    rows.push(...readLineTable(new ByteReader(table.take(Number(table.littleEndian(4)))), fileName));
  return {
    names: readNames(custom.get("name")),
    // Where one function ends just as the next begins, the end must come first.
    lines: rows
      .filter(({ address }) => address < DROPPED)
      .sort((a, b) => a.address - b.address || Number(b.isEnd) - Number(a.isEnd))
      .map(({ address, line }) => [codeStart + address, line]),
  };
}

function readNames(section: ByteReader | undefined): string[] {
  const names: string[] = [];
  while (section?.remaining) {
    const [id, content] = [section.byte(), section.part()];
    if (id === FUNCTION_NAMES) content.vector(() => (names[content.u32()] = content.name()));
  }
  return names;
}

function readString(reader: ByteReader): string {
  const length = reader.bytes.indexOf(0, reader.position) - reader.position;
  return Buffer.from(reader.take(length + 1)).toString("utf8", 0, length);
}

interface Row {
  address: number;
  line: number;
  isEnd: boolean;
}

function readLineTable(reader: ByteReader, fileName: string): Row[] {
  // The version, the header's length, and three fields that are the same for all WebAssembly.
  reader.take(2 + 4 + 3);
  const lineBase = (reader.byte() << 24) >> 24;
  const [lineRange, opcodeBase] = [reader.byte(), reader.byte()];
  const operandCounts = reader.take(opcodeBase - 1);
  while (readString(reader));
  const files: string[] = [];
  for (let name = readString(reader); name; name = readString(reader)) {
    files.push(name);
    for (const _field of ["folder", "time", "length"]) reader.u32();
  }

  const rows: Row[] = [];
  let [address, line, file] = [0, 1, 1];
  const addRow = () => rows.push({ address, line: files[file - 1] === fileName ? line : 0, isEnd: false });
  while (reader.remaining > 0) {
    const opcode = reader.byte();
    if (opcode >= opcodeBase) {
      address += Math.floor((opcode - opcodeBase) / lineRange);
      line += lineBase + ((opcode - opcodeBase) % lineRange);
      addRow();
    } else if (opcode === STANDARD.extended) {
      const operation = reader.part();
      const kind = operation.byte();
      if (kind === EXTENDED.setAddress) address = Number(operation.littleEndian(4));
      if (kind !== EXTENDED.endSequence) continue;
      rows.push({ address, line: 0, isEnd: true });
      [address, line, file] = [0, 1, 1];
    } else if (opcode === STANDARD.copy) addRow();
    else if (opcode === STANDARD.advancePc) address += reader.u32();
    else if (opcode === STANDARD.advanceLine) line += Number(reader.signed());
    else if (opcode === STANDARD.setFile) file = reader.u32();
    else if (opcode === STANDARD.constAddPc) address += Math.floor((255 - opcodeBase) / lineRange);
    else if (opcode === STANDARD.fixedAdvancePc) address += Number(reader.littleEndian(2));
    else for (let skipped = 0; skipped < operandCounts[opcode - 1]; skipped++) reader.u32();
  }
  return rows;
}
