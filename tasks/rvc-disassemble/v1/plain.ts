// The spec's tables, row by row and letter by letter.

let cursor: usize = 0;

function put(text: string): void {
  const length = text.length;
  for (let n = 0; n < length; n++) store<u8>(cursor + n, load<u16>(changetype<usize>(text) + 2 * n));
  cursor += length;
}

@inline function putDigits(value: u32, radix: u32): void {
  let count = 1;
  for (let rest = value; rest >= radix; rest /= radix) count++;
  for (let n = count - 1; n >= 0; n--, value /= radix) {
    const digit = value % radix;
    store<u8>(cursor + n, digit < 10 ? 48 + digit : 87 + digit);
  }
  cursor += count;
}

// Appends some bits of the word to those of a field.
function joined(field: i32, word: i32, high: i32, low: i32): i32 {
  const size = 1 << (high - low + 1);
  return field * size + ((word >> low) & (size - 1));
}

function signed(field: i32, width: i32): i32 {
  return field < 1 << (width - 1) ? field : field - (1 << width);
}

function putDec(value: i64): void {
  if (value < 0) put("-");
  putDigits(u32(abs(value)), 10);
}

function putHex(value: i64): void {
  if (value < 0) put("-");
  put("0x");
  putDigits(u32(abs(value)), 16);
}

const REG_NAMES: StaticArray<string> = [
  "zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
  "a6", "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6",
];
function putReg(value: i32): void {
  put(REG_NAMES[value]);
}

const FREG_NAMES: StaticArray<string> = [
  "ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
  "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11",
];
function putFreg(value: i32): void {
  put(FREG_NAMES[value]);
}

const CREG_NAMES: StaticArray<string> = [
  "s0", "s1", "a0", "a1", "a2", "a3", "a4", "a5",
];
function putCreg(value: i32): void {
  put(CREG_NAMES[value]);
}

const CFREG_NAMES: StaticArray<string> = [
  "fs0", "fs1", "fa0", "fa1", "fa2", "fa3", "fa4", "fa5",
];
function putCfreg(value: i32): void {
  put(CFREG_NAMES[value]);
}

const ALU_NAMES: StaticArray<string> = [
  "sub", "xor", "or", "and", "subw", "addw", "", "",
];
function putAlu(value: i32): void {
  put(ALU_NAMES[value]);
}

const SHIFT_NAMES: StaticArray<string> = [
  "srl", "sra",
];
function putShift(value: i32): void {
  put(SHIFT_NAMES[value]);
}

const MOVE_NAMES: StaticArray<string> = [
  "mv", "add",
];
function putMove(value: i32): void {
  put(MOVE_NAMES[value]);
}

const JUMP_NAMES: StaticArray<string> = [
  "jr", "jalr",
];
function putJump(value: i32): void {
  put(JUMP_NAMES[value]);
}

function putOther(word: i32): void {
  const w = joined(0, word, 15, 0);
  put(".2byte "); putHex(w);
}

// C.addi4spn.
function putFormat0(word: i32): void {
  const d = joined(0, word, 4, 2);
  const i = joined(joined(joined(joined(0, word, 10, 7), word, 12, 11), word, 5, 5), word, 6, 6);
  if (i != 0) {
    put("add "); putCreg(d); put(",sp,"); putDec(4 * i);
  }
  else if (d == 0) {
    put("unimp");
  }
  else {
    putOther(word);
  }
}

// C.fld.
function putFormat1(word: i32): void {
  const d = joined(0, word, 4, 2);
  const b = joined(0, word, 9, 7);
  const i = joined(joined(0, word, 6, 5), word, 12, 10);
  put("fld "); putCfreg(d); put(","); putDec(8 * i); put("("); putCreg(b); put(")");
}

// C.lw.
function putFormat2(word: i32): void {
  const d = joined(0, word, 4, 2);
  const b = joined(0, word, 9, 7);
  const i = joined(joined(joined(0, word, 5, 5), word, 12, 10), word, 6, 6);
  put("lw "); putCreg(d); put(","); putDec(4 * i); put("("); putCreg(b); put(")");
}

// C.ld.
function putFormat3(word: i32): void {
  const d = joined(0, word, 4, 2);
  const b = joined(0, word, 9, 7);
  const i = joined(joined(0, word, 6, 5), word, 12, 10);
  put("ld "); putCreg(d); put(","); putDec(8 * i); put("("); putCreg(b); put(")");
}

// C.fsd.
function putFormat5(word: i32): void {
  const d = joined(0, word, 4, 2);
  const b = joined(0, word, 9, 7);
  const i = joined(joined(0, word, 6, 5), word, 12, 10);
  put("fsd "); putCfreg(d); put(","); putDec(8 * i); put("("); putCreg(b); put(")");
}

// C.sw.
function putFormat6(word: i32): void {
  const d = joined(0, word, 4, 2);
  const b = joined(0, word, 9, 7);
  const i = joined(joined(joined(0, word, 5, 5), word, 12, 10), word, 6, 6);
  put("sw "); putCreg(d); put(","); putDec(4 * i); put("("); putCreg(b); put(")");
}

// C.sd.
function putFormat7(word: i32): void {
  const d = joined(0, word, 4, 2);
  const b = joined(0, word, 9, 7);
  const i = joined(joined(0, word, 6, 5), word, 12, 10);
  put("sd "); putCreg(d); put(","); putDec(8 * i); put("("); putCreg(b); put(")");
}

// C.addi.
function putFormat8(word: i32): void {
  const d = joined(0, word, 11, 7);
  const i = signed(joined(joined(0, word, 12, 12), word, 6, 2), 6);
  if (d != 0) {
    put("add "); putReg(d); put(","); putReg(d); put(","); putDec(i);
  }
  else if (i == 0) {
    put("nop");
  }
  else {
    put("c.nop "); putDec(i);
  }
}

// C.addiw.
function putFormat9(word: i32): void {
  const d = joined(0, word, 11, 7);
  const i = signed(joined(joined(0, word, 12, 12), word, 6, 2), 6);
  if (d == 0) {
    putOther(word);
  }
  else if (i == 0) {
    put("sext.w "); putReg(d); put(","); putReg(d);
  }
  else {
    put("addw "); putReg(d); put(","); putReg(d); put(","); putDec(i);
  }
}

// C.li.
function putFormat10(word: i32): void {
  const d = joined(0, word, 11, 7);
  const i = signed(joined(joined(0, word, 12, 12), word, 6, 2), 6);
  if (d == 0) {
    put("c.li zero,"); putDec(i);
  }
  else {
    put("li "); putReg(d); put(","); putDec(i);
  }
}

// C.lui and c.addi16sp.
function putFormat11(word: i32): void {
  const d = joined(0, word, 11, 7);
  const i = signed(joined(joined(0, word, 12, 12), word, 6, 2), 6);
  const j = signed(joined(joined(joined(joined(joined(0, word, 12, 12), word, 4, 3), word, 5, 5), word, 2, 2), word, 6, 6), 6);
  if (d == 2) {
    put("add sp,sp,"); putDec(16 * j);
  }
  else if (i == 0) {
    putOther(word);
  }
  else if (d == 0) {
    put("c.lui zero,"); putHex(i & 0xfffff);
  }
  else {
    put("lui "); putReg(d); put(","); putHex(i & 0xfffff);
  }
}

// Arithmetic.
function putFormat12(word: i32): void {
  const f = joined(0, word, 11, 10);
  const d = joined(0, word, 9, 7);
  const b = joined(0, word, 4, 2);
  const o = joined(joined(0, word, 12, 12), word, 6, 5);
  const i = signed(joined(joined(0, word, 12, 12), word, 6, 2), 6);
  const u = joined(joined(0, word, 12, 12), word, 6, 2);
  if (f == 3 && o > 5) {
    putOther(word);
  }
  else if (f == 3) {
    putAlu(o); put(" "); putCreg(d); put(","); putCreg(d); put(","); putCreg(b);
  }
  else if (f == 2) {
    put("and "); putCreg(d); put(","); putCreg(d); put(","); putDec(i);
  }
  else if (u == 0) {
    put("c."); putShift(f & 1); put("i64 "); putCreg(d);
  }
  else {
    putShift(f & 1); put(" "); putCreg(d); put(","); putCreg(d); put(","); putHex(u);
  }
}

// C.j.
function putFormat13(word: i32): void {
  const i = signed(joined(joined(joined(joined(joined(joined(joined(joined(0, word, 12, 12), word, 8, 8), word, 10, 9), word, 6, 6), word, 7, 7), word, 2, 2), word, 11, 11), word, 5, 3), 11);
  put("j "); putHex(0x1000 + 2 * i);
}

// C.beqz.
function putFormat14(word: i32): void {
  const a = joined(0, word, 9, 7);
  const i = signed(joined(joined(joined(joined(joined(0, word, 12, 12), word, 6, 5), word, 2, 2), word, 11, 10), word, 4, 3), 8);
  put("beqz "); putCreg(a); put(","); putHex(0x1000 + 2 * i);
}

// C.bnez.
function putFormat15(word: i32): void {
  const a = joined(0, word, 9, 7);
  const i = signed(joined(joined(joined(joined(joined(0, word, 12, 12), word, 6, 5), word, 2, 2), word, 11, 10), word, 4, 3), 8);
  put("bnez "); putCreg(a); put(","); putHex(0x1000 + 2 * i);
}

// C.slli.
function putFormat16(word: i32): void {
  const d = joined(0, word, 11, 7);
  const u = joined(joined(0, word, 12, 12), word, 6, 2);
  if (u == 0) {
    put("c.slli64 "); putReg(d);
  }
  else if (d == 0) {
    put("c.slli zero,"); putHex(u);
  }
  else {
    put("sll "); putReg(d); put(","); putReg(d); put(","); putHex(u);
  }
}

// C.fldsp.
function putFormat17(word: i32): void {
  const d = joined(0, word, 11, 7);
  const i = joined(joined(joined(0, word, 4, 2), word, 12, 12), word, 6, 5);
  put("fld "); putFreg(d); put(","); putDec(8 * i); put("(sp)");
}

// C.lwsp.
function putFormat18(word: i32): void {
  const d = joined(0, word, 11, 7);
  const i = joined(joined(joined(0, word, 3, 2), word, 12, 12), word, 6, 4);
  if (d == 0) {
    putOther(word);
  }
  else {
    put("lw "); putReg(d); put(","); putDec(4 * i); put("(sp)");
  }
}

// C.ldsp.
function putFormat19(word: i32): void {
  const d = joined(0, word, 11, 7);
  const i = joined(joined(joined(0, word, 4, 2), word, 12, 12), word, 6, 5);
  if (d == 0) {
    putOther(word);
  }
  else {
    put("ld "); putReg(d); put(","); putDec(8 * i); put("(sp)");
  }
}

// Moves, sums and jumps by register.
function putFormat20(word: i32): void {
  const k = joined(0, word, 12, 12);
  const d = joined(0, word, 11, 7);
  const s = joined(0, word, 6, 2);
  if (s != 0 && d == 0) {
    put("c."); putMove(k); put(" zero,"); putReg(s);
  }
  else if (s != 0 && k == 0) {
    put("mv "); putReg(d); put(","); putReg(s);
  }
  else if (s != 0) {
    put("add "); putReg(d); put(","); putReg(d); put(","); putReg(s);
  }
  else if (k == 0 && d == 1) {
    put("ret");
  }
  else if (d != 0) {
    putJump(k); put(" "); putReg(d);
  }
  else if (k == 1) {
    put("ebreak");
  }
  else {
    putOther(word);
  }
}

// C.fsdsp.
function putFormat21(word: i32): void {
  const s = joined(0, word, 6, 2);
  const i = joined(joined(0, word, 9, 7), word, 12, 10);
  put("fsd "); putFreg(s); put(","); putDec(8 * i); put("(sp)");
}

// C.swsp.
function putFormat22(word: i32): void {
  const s = joined(0, word, 6, 2);
  const i = joined(joined(0, word, 8, 7), word, 12, 9);
  put("sw "); putReg(s); put(","); putDec(4 * i); put("(sp)");
}

// C.sdsp.
function putFormat23(word: i32): void {
  const s = joined(0, word, 6, 2);
  const i = joined(joined(0, word, 9, 7), word, 12, 10);
  put("sd "); putReg(s); put(","); putDec(8 * i); put("(sp)");
}

export function run(word: i32, out: usize): i32 {
  cursor = out;
  const opcode = joined(joined(0, word, 1, 0), word, 15, 13);
  switch (opcode) {
    case 0: putFormat0(word); break;
    case 1: putFormat1(word); break;
    case 2: putFormat2(word); break;
    case 3: putFormat3(word); break;
    case 5: putFormat5(word); break;
    case 6: putFormat6(word); break;
    case 7: putFormat7(word); break;
    case 8: putFormat8(word); break;
    case 9: putFormat9(word); break;
    case 10: putFormat10(word); break;
    case 11: putFormat11(word); break;
    case 12: putFormat12(word); break;
    case 13: putFormat13(word); break;
    case 14: putFormat14(word); break;
    case 15: putFormat15(word); break;
    case 16: putFormat16(word); break;
    case 17: putFormat17(word); break;
    case 18: putFormat18(word); break;
    case 19: putFormat19(word); break;
    case 20: putFormat20(word); break;
    case 21: putFormat21(word); break;
    case 22: putFormat22(word); break;
    case 23: putFormat23(word); break;
    default: putOther(word);
  }
  return i32(cursor - out);
}
