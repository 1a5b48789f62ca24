// RV64C, from the RISC-V unprivileged specification, spelled as objdump of binutils 2.40 spells it.

import { bitsFrom, type Field, type Format, type Isa, type Row } from "../disassemble/isa.js";
import { NUMBER_PRINTERS } from "../disassemble/printers/numbers.js";
import { namePrinter } from "../disassemble/printers/tabulated.js";

export const GOAL = "Disassemble one 16-bit compressed RISC-V instruction into its text.";

const REGISTERS =
  "zero ra sp gp tp t0 t1 t2 s0 s1 a0 a1 a2 a3 a4 a5 a6 a7 s2 s3 s4 s5 s6 s7 s8 s9 s10 s11 t3 t4 t5 t6".split(
    " ",
  );
const FLOAT_REGISTERS =
  "ft0 ft1 ft2 ft3 ft4 ft5 ft6 ft7 fs0 fs1 fa0 fa1 fa2 fa3 fa4 fa5 fa6 fa7 fs2 fs3 fs4 fs5 fs6 fs7 fs8 fs9 fs10 fs11 ft8 ft9 ft10 ft11".split(
    " ",
  );

/** `bits` is in the spec's notation, such as "12 6:2". */
function field(name: string, bits: string, signed = false): Field {
  const runs = bits.split(" ").map((run) => run.split(":").map(Number));
  return { name, places: runs.flatMap(([high, low = high]) => bitsFrom(high, low)), signed };
}

const D = field("d", "11:7");
const I = field("i", "12 6:2", true);
const U = field("u", "12 6:2");

type Encoding = Pick<Format, "title" | "fields" | "rows">;

function access(name: string, register: string, scale: 4 | 8): Encoding {
  return {
    title: `c.${name}`,
    fields: [field("d", "4:2"), field("b", "9:7"), field("i", scale === 8 ? "6:5 12:10" : "5 12:10 6")],
    rows: [{ text: `${name} {${register} d},{dec ${scale} * i}({creg b})` }],
  };
}

function stackLoad(name: string, register: string, scale: 4 | 8): Encoding {
  const reserved: Row[] = register === "reg" ? [{ when: "d == 0" }] : [];
  return {
    title: `c.${name}sp`,
    fields: [D, field("i", scale === 8 ? "4:2 12 6:5" : "3:2 12 6:4")],
    rows: [...reserved, { text: `${name} {${register} d},{dec ${scale} * i}(sp)` }],
  };
}

function stackStore(name: string, register: string, scale: 4 | 8): Encoding {
  return {
    title: `c.${name}sp`,
    fields: [field("s", "6:2"), field("i", scale === 8 ? "9:7 12:10" : "8:7 12:9")],
    rows: [{ text: `${name} {${register} s},{dec ${scale} * i}(sp)` }],
  };
}

function branch(name: string): Encoding {
  return {
    title: `c.${name}`,
    fields: [field("a", "9:7"), field("i", "12 6:5 2 11:10 4:3", true)],
    rows: [{ text: `${name} {creg a},{hex 0x1000 + 2 * i}` }],
  };
}

/** By bits 1:0, and then by bits 15:13. */
const QUADRANTS: (Encoding | undefined)[][] = [
  [
    {
      title: "c.addi4spn",
      fields: [field("d", "4:2"), field("i", "10:7 12:11 5 6")],
      rows: [{ when: "i != 0", text: "add {creg d},sp,{dec 4 * i}" }, { when: "d == 0", text: "unimp" }, {}],
    },
    access("fld", "cfreg", 8),
    access("lw", "creg", 4),
    access("ld", "creg", 8),
    undefined,
    access("fsd", "cfreg", 8),
    access("sw", "creg", 4),
    access("sd", "creg", 8),
  ],
  [
    {
      title: "c.addi",
      fields: [D, I],
      rows: [
        { when: "d != 0", text: "add {reg d},{reg d},{dec i}" },
        { when: "i == 0", text: "nop" },
        { text: "c.nop {dec i}" },
      ],
    },
    {
      title: "c.addiw",
      fields: [D, I],
      rows: [
        { when: "d == 0" },
        { when: "i == 0", text: "sext.w {reg d},{reg d}" },
        { text: "addw {reg d},{reg d},{dec i}" },
      ],
    },
    {
      title: "c.li",
      fields: [D, I],
      rows: [{ when: "d == 0", text: "c.li zero,{dec i}" }, { text: "li {reg d},{dec i}" }],
    },
    {
      title: "c.lui and c.addi16sp",
      fields: [D, I, field("j", "12 4:3 5 2 6", true)],
      rows: [
        { when: "d == 2", text: "add sp,sp,{dec 16 * j}" },
        { when: "i == 0" },
        { when: "d == 0", text: "c.lui zero,{hex i & 0xfffff}" },
        { text: "lui {reg d},{hex i & 0xfffff}" },
      ],
    },
    {
      title: "arithmetic",
      fields: [field("f", "11:10"), field("d", "9:7"), field("b", "4:2"), field("o", "12 6:5"), I, U],
      rows: [
        { when: "f == 3 && o > 5" },
        { when: "f == 3", text: "{alu o} {creg d},{creg d},{creg b}" },
        { when: "f == 2", text: "and {creg d},{creg d},{dec i}" },
        { when: "u == 0", text: "c.{shift f & 1}i64 {creg d}" },
        { text: "{shift f & 1} {creg d},{creg d},{hex u}" },
      ],
    },
    {
      title: "c.j",
      fields: [field("i", "12 8 10:9 6 7 2 11 5:3", true)],
      rows: [{ text: "j {hex 0x1000 + 2 * i}" }],
    },
    branch("beqz"),
    branch("bnez"),
  ],
  [
    {
      title: "c.slli",
      fields: [D, U],
      rows: [
        { when: "u == 0", text: "c.slli64 {reg d}" },
        { when: "d == 0", text: "c.slli zero,{hex u}" },
        { text: "sll {reg d},{reg d},{hex u}" },
      ],
    },
    stackLoad("fld", "freg", 8),
    stackLoad("lw", "reg", 4),
    stackLoad("ld", "reg", 8),
    {
      title: "moves, sums and jumps by register",
      fields: [field("k", "12"), D, field("s", "6:2")],
      rows: [
        { when: "s != 0 && d == 0", text: "c.{move k} zero,{reg s}" },
        { when: "s != 0 && k == 0", text: "mv {reg d},{reg s}" },
        { when: "s != 0", text: "add {reg d},{reg d},{reg s}" },
        { when: "k == 0 && d == 1", text: "ret" },
        { when: "d != 0", text: "{jump k} {reg d}" },
        { when: "k == 1", text: "ebreak" },
        {},
      ],
    },
    stackStore("fsd", "freg", 8),
    stackStore("sw", "reg", 4),
    stackStore("sd", "reg", 8),
  ],
];

/** Per thousand compressed instructions in Debian's libc.so.6 2.36 for riscv64, and at least 1. */
const SHARES = [
  [10, 1, 25, 47, 0, 1, 15, 17],
  [36, 17, 128, 39, 39, 64, 32, 32],
  [17, 1, 3, 125, 241, 1, 3, 110],
];

export const RVC: Isa = {
  introduction:
    "RISC-V's compressed extension gives the commonest instructions a 16-bit form, and over half of the instructions in a " +
    "program have it. The text is that of GNU objdump 2.40 for RV64, with its aliases, for an instruction at the address " +
    "0x1000. A space stands for its tab, and its comments are left out. A word whose two low bits are set begins a longer " +
    "instruction, and counts as none here.",
  bits: 16,
  opcode: field("opcode", "1:0 15:13"),
  formats: QUADRANTS.flat().flatMap((encoding, opcode) =>
    encoding ? { ...encoding, opcode, share: SHARES.flat()[opcode], habits: [] } : [],
  ),
  printers: [
    ...NUMBER_PRINTERS,
    namePrinter("reg", REGISTERS),
    namePrinter("freg", FLOAT_REGISTERS),
    namePrinter("creg", REGISTERS.slice(8, 16)),
    namePrinter("cfreg", FLOAT_REGISTERS.slice(8, 16)),
    namePrinter("alu", ["sub", "xor", "or", "and", "subw", "addw", "", ""]),
    namePrinter("shift", ["srl", "sra"]),
    namePrinter("move", ["mv", "add"]),
    namePrinter("jump", ["jr", "jalr"]),
  ],
  otherwise: ".2byte {hex w}",
  randomShare: 5,
};
