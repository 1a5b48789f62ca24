// One jump on the opcode, then straight code for each format: fields by constant shifts, names from tables in one
// wide store each, with the punctuation after them, and numbers without branches. Later stores mend any overshoot.

const CREG_TEXTS = memory.data(64, 8);
const CFREG_COMMA_TEXTS = memory.data(64, 8);
const CREG_UNPAREN_TEXTS = memory.data(64, 8);
const CREG_COMMA_TEXTS = memory.data(64, 8);
const REG_COMMA_TEXTS = memory.data(256, 8);
const REG_TEXTS = memory.data(256, 8);
const ALU_SPACE_TEXTS = memory.data(64, 8);
const SHIFT_TEXTS = memory.data(16, 8);
const SHIFT_SPACE_TEXTS = memory.data(16, 8);
const FREG_COMMA_TEXTS = memory.data(256, 8);
const MOVE_TEXTS = memory.data(16, 8);
const JUMP_SPACE_TEXTS = memory.data(16, 8);

// Copies one of the words that "|" separates.
function spellWord(at: usize, words: string, index: i32): usize {
  for (let n = 0; n < words.length; n++) {
    const letter = words.charCodeAt(n);
    if (letter == 124) index--;
    else if (index == 0) store<u8>(at++, letter);
  }
  return at;
}

// An entry is a text, with its length in the last byte.
@inline function putEntry(at: usize, entry: u64): usize {
  store<u64>(at, entry);
  return at + usize(entry >> 56);
}

function spellCreg(at: usize, value: i32): usize {
  return spellWord(at, "s0|s1|a0|a1|a2|a3|a4|a5", value);
}

// Three digits at a time, as values. Counting zero bits then finds the leading zeros.
const TRIPLES = memory.data(4000, 4);
@inline function putSixDigits(at: usize, value: u32): usize {
  const high = u32((u64(value) * 4294968) >> 32);
  const digits = u64(load<u32>(high << 2, TRIPLES)) | (u64(load<u32>((value - 1000 * high) << 2, TRIPLES)) << 24);
  const skipped = ctz<u64>(digits | 0x10000000000) & 56;
  store<u64>(at, (digits | 0x303030303030) >> skipped);
  return at + 6 - usize(skipped >> 3);
}

function spellCfreg(at: usize, value: i32): usize {
  return spellWord(at, "fs0|fs1|fa0|fa1|fa2|fa3|fa4|fa5", value);
}

// The digits of each number below 1000, with their count in the top byte.
const SHORT_DECIMALS = memory.data(4000, 4);
@inline function putThreeDigits(at: usize, value: u32): usize {
  const entry = load<u32>(value << 2, SHORT_DECIMALS);
  store<u32>(at, entry);
  return at + (entry >> 24);
}

function spellReg(at: usize, value: i32): usize {
  return spellWord(at, "zero|ra|sp|gp|tp|t0|t1|t2|s0|s1|a0|a1|a2|a3|a4|a5|a6|a7|s2|s3|s4|s5|s6|s7|s8|s9|s10|s11|t3|t4|t5|t6", value);
}

@inline function putMinus(at: usize, value: i32): usize {
  store<u8>(at, 45);
  return at + (value >>> 31);
}

// Shifts the leading zeros out, gives each nibble a lane, and looks all eight up at once.
@inline function putEightNibbles(at: usize, value: u32): usize {
  const skipped = clz<u32>(value | 1) & 28;
  const low = i32x4.splat(value << skipped);
  const nibbles = i8x16.shuffle(i32x4.shr_u(low, 4), low, 3, 19, 2, 18, 1, 17, 0, 16, 0, 0, 0, 0, 0, 0, 0, 0);
  const alphabet = i8x16(48, 49, 50, 51, 52, 53, 54, 55, 56, 57, 97, 98, 99, 100, 101, 102);
  v128.store64_lane(at, i8x16.swizzle(alphabet, v128.and(nibbles, i8x16.splat(15))), 0);
  return at + 8 - (skipped >> 2);
}

@inline function putHexPrefix(at: usize): usize {
  store<u16>(at, 0x7830);
  return at + 2;
}

function spellAlu(at: usize, value: i32): usize {
  return spellWord(at, "sub|xor|or|and|subw|addw||", value);
}

function spellShift(at: usize, value: i32): usize {
  return spellWord(at, "srl|sra", value);
}

const HEX_PAIRS = memory.data(512, 2);
@inline function putFourNibbles(at: usize, value: u32): usize {
  const digits = u32(load<u16>((value >> 8) << 1, HEX_PAIRS)) | (u32(load<u16>((value & 255) << 1, HEX_PAIRS)) << 16);
  const zeros = clz<u32>(value | 1) >> 2;
  store<u32>(at, digits >> (zeros << 3));
  return at + 8 - zeros;
}

function spellFreg(at: usize, value: i32): usize {
  return spellWord(at, "ft0|ft1|ft2|ft3|ft4|ft5|ft6|ft7|fs0|fs1|fa0|fa1|fa2|fa3|fa4|fa5|fa6|fa7|fs2|fs3|fs4|fs5|fs6|fs7|fs8|fs9|fs10|fs11|ft8|ft9|ft10|ft11", value);
}

function spellMove(at: usize, value: i32): usize {
  return spellWord(at, "mv|add", value);
}

function spellJump(at: usize, value: i32): usize {
  return spellWord(at, "jr|jalr", value);
}

export function buildTables(): void {
  for (let n = 0, entry = CREG_TEXTS; n < 8; n++, entry += 8) {
    store<u8>(entry + 7, spellCreg(entry, n) - entry);
  }
  for (let n = 0; n < 1000; n++) store<u32>(TRIPLES + 4 * n, n / 100 + (((n / 10) % 10) << 8) + ((n % 10) << 16));
  for (let n = 0, entry = CFREG_COMMA_TEXTS; n < 8; n++, entry += 8) {
    store<u8>(entry + 7, spellWord(spellCfreg(entry, n), ",", 0) - entry);
  }
  for (let n = 0; n < 1000; n++) {
    const count = 1 + i32(n > 9) + i32(n > 99);
    const padded = 0x303030 + n / 100 + (((n / 10) % 10) << 8) + ((n % 10) << 16);
    store<u32>(SHORT_DECIMALS + 4 * n, (padded >> (24 - 8 * count)) | (count << 24));
  }
  for (let n = 0, entry = CREG_UNPAREN_TEXTS; n < 8; n++, entry += 8) {
    store<u8>(entry + 7, spellWord(spellCreg(entry, n), ")", 0) - entry);
  }
  for (let n = 0, entry = CREG_COMMA_TEXTS; n < 8; n++, entry += 8) {
    store<u8>(entry + 7, spellWord(spellCreg(entry, n), ",", 0) - entry);
  }
  for (let n = 0, entry = REG_COMMA_TEXTS; n < 32; n++, entry += 8) {
    store<u8>(entry + 7, spellWord(spellReg(entry, n), ",", 0) - entry);
  }
  for (let n = 0, entry = REG_TEXTS; n < 32; n++, entry += 8) {
    store<u8>(entry + 7, spellReg(entry, n) - entry);
  }
  for (let n = 0, entry = ALU_SPACE_TEXTS; n < 8; n++, entry += 8) {
    store<u8>(entry + 7, spellWord(spellAlu(entry, n), " ", 0) - entry);
  }
  for (let n = 0, entry = SHIFT_TEXTS; n < 2; n++, entry += 8) {
    store<u8>(entry + 7, spellShift(entry, n) - entry);
  }
  for (let n = 0, entry = SHIFT_SPACE_TEXTS; n < 2; n++, entry += 8) {
    store<u8>(entry + 7, spellWord(spellShift(entry, n), " ", 0) - entry);
  }
  for (let n = 0; n < 512; n++) {
    const nibble = n & 1 ? (n >> 1) & 15 : n >> 5;
    store<u8>(HEX_PAIRS + n, nibble + (nibble < 10 ? 48 : 87));
  }
  for (let n = 0, entry = FREG_COMMA_TEXTS; n < 32; n++, entry += 8) {
    store<u8>(entry + 7, spellWord(spellFreg(entry, n), ",", 0) - entry);
  }
  for (let n = 0, entry = MOVE_TEXTS; n < 2; n++, entry += 8) {
    store<u8>(entry + 7, spellMove(entry, n) - entry);
  }
  for (let n = 0, entry = JUMP_SPACE_TEXTS; n < 2; n++, entry += 8) {
    store<u8>(entry + 7, spellWord(spellJump(entry, n), " ", 0) - entry);
  }
}

export function run(word: i32, out: usize): i32 {
  let at: usize;
  switch (((word << 3) & 0x18) | (word >> 13)) {
    case 0: { // c.addi4spn
      const i = ((word >> 3) & 0xf0) | ((word >> 9) & 0xc) | ((word >> 4) & 0x2) | ((word >> 6) & 0x1);
      if (i != 0) {
        store<u32>(out, 0x20646461); // "add "
        at = putEntry(out + 4, load<u64>((word << 1) & 0x38, CREG_TEXTS)); // d
        store<u32>(at, 0x2c70732c); // ",sp,"
        at = putSixDigits(at + 4, 4 * i);
        return i32(at - out);
      }
      const d = (word >> 2) & 0x7;
      if (d == 0) {
        store<u64>(out, 0x706d696e75); // "unimp"
        return 5;
      }
      break;
    }
    case 1: { // c.fld
      const i = ((word >> 2) & 0x18) | ((word >> 10) & 0x7);
      store<u32>(out, 0x20646c66); // "fld "
      at = putEntry(out + 4, load<u64>((word << 1) & 0x38, CFREG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 8 * i);
      store<u8>(at, 0x28); // "("
      at = putEntry(at + 1, load<u64>((word >> 4) & 0x38, CREG_UNPAREN_TEXTS)); // b
      return i32(at - out);
    }
    case 2: { // c.lw
      const i = ((word >> 1) & 0x10) | ((word >> 9) & 0xe) | ((word >> 6) & 0x1);
      store<u32>(out, 0x20776c); // "lw "
      at = putEntry(out + 3, load<u64>((word << 1) & 0x38, CREG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 4 * i);
      store<u8>(at, 0x28); // "("
      at = putEntry(at + 1, load<u64>((word >> 4) & 0x38, CREG_UNPAREN_TEXTS)); // b
      return i32(at - out);
    }
    case 3: { // c.ld
      const i = ((word >> 2) & 0x18) | ((word >> 10) & 0x7);
      store<u32>(out, 0x20646c); // "ld "
      at = putEntry(out + 3, load<u64>((word << 1) & 0x38, CREG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 8 * i);
      store<u8>(at, 0x28); // "("
      at = putEntry(at + 1, load<u64>((word >> 4) & 0x38, CREG_UNPAREN_TEXTS)); // b
      return i32(at - out);
    }
    case 5: { // c.fsd
      const i = ((word >> 2) & 0x18) | ((word >> 10) & 0x7);
      store<u32>(out, 0x20647366); // "fsd "
      at = putEntry(out + 4, load<u64>((word << 1) & 0x38, CFREG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 8 * i);
      store<u8>(at, 0x28); // "("
      at = putEntry(at + 1, load<u64>((word >> 4) & 0x38, CREG_UNPAREN_TEXTS)); // b
      return i32(at - out);
    }
    case 6: { // c.sw
      const i = ((word >> 1) & 0x10) | ((word >> 9) & 0xe) | ((word >> 6) & 0x1);
      store<u32>(out, 0x207773); // "sw "
      at = putEntry(out + 3, load<u64>((word << 1) & 0x38, CREG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 4 * i);
      store<u8>(at, 0x28); // "("
      at = putEntry(at + 1, load<u64>((word >> 4) & 0x38, CREG_UNPAREN_TEXTS)); // b
      return i32(at - out);
    }
    case 7: { // c.sd
      const i = ((word >> 2) & 0x18) | ((word >> 10) & 0x7);
      store<u32>(out, 0x206473); // "sd "
      at = putEntry(out + 3, load<u64>((word << 1) & 0x38, CREG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 8 * i);
      store<u8>(at, 0x28); // "("
      at = putEntry(at + 1, load<u64>((word >> 4) & 0x38, CREG_UNPAREN_TEXTS)); // b
      return i32(at - out);
    }
    case 8: { // c.addi
      const d = (word >> 7) & 0x1f;
      if (d != 0) {
        const i = (((word << 19) >> 31) << 5) | ((word >> 2) & 0x1f);
        store<u32>(out, 0x20646461); // "add "
        at = putEntry(out + 4, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
        at = putEntry(at, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
        at = putThreeDigits(putMinus(at, i), abs<i32>(i));
        return i32(at - out);
      }
      const i = (((word << 19) >> 31) << 5) | ((word >> 2) & 0x1f);
      if (i == 0) {
        store<u32>(out, 0x706f6e); // "nop"
        return 3;
      }
      store<u64>(out, 0x20706f6e2e63); // "c.nop "
      at = putThreeDigits(putMinus(out + 6, i), abs<i32>(i));
      return i32(at - out);
    }
    case 9: { // c.addiw
      const d = (word >> 7) & 0x1f;
      if (d == 0) break;
      const i = (((word << 19) >> 31) << 5) | ((word >> 2) & 0x1f);
      if (i == 0) {
        store<u64>(out, 0x20772e74786573); // "sext.w "
        at = putEntry(out + 7, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
        at = putEntry(at, load<u64>((word >> 4) & 0xf8, REG_TEXTS)); // d
        return i32(at - out);
      }
      store<u64>(out, 0x2077646461); // "addw "
      at = putEntry(out + 5, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
      at = putEntry(at, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
      at = putThreeDigits(putMinus(at, i), abs<i32>(i));
      return i32(at - out);
    }
    case 10: { // c.li
      const d = (word >> 7) & 0x1f;
      if (d == 0) {
        const i = (((word << 19) >> 31) << 5) | ((word >> 2) & 0x1f);
        store<u64>(out, 0x72657a20696c2e63); // "c.li zer"
        store<u16>(out, 0x2c6f, 8); // "o,"
        at = putThreeDigits(putMinus(out + 10, i), abs<i32>(i));
        return i32(at - out);
      }
      const i = (((word << 19) >> 31) << 5) | ((word >> 2) & 0x1f);
      store<u32>(out, 0x20696c); // "li "
      at = putEntry(out + 3, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
      at = putThreeDigits(putMinus(at, i), abs<i32>(i));
      return i32(at - out);
    }
    case 11: { // c.lui and c.addi16sp
      const d = (word >> 7) & 0x1f;
      if (d == 2) {
        const j = (((word << 19) >> 31) << 5) | (word & 0x18) | ((word >> 3) & 0x4) | ((word >> 1) & 0x2) | ((word >> 6) & 0x1);
        store<u64>(out, 0x732c707320646461); // "add sp,s"
        store<u16>(out, 0x2c70, 8); // "p,"
        at = putThreeDigits(putMinus(out + 10, 16 * j), abs<i32>(16 * j));
        return i32(at - out);
      }
      const i = (((word << 19) >> 31) << 5) | ((word >> 2) & 0x1f);
      if (i == 0) break;
      if (d == 0) {
        store<u64>(out, 0x657a2069756c2e63); // "c.lui ze"
        store<u32>(out, 0x2c6f72, 8); // "ro,"
        at = putEightNibbles(putHexPrefix(out + 11), i & 0xfffff);
        return i32(at - out);
      }
      store<u32>(out, 0x2069756c); // "lui "
      at = putEntry(out + 4, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
      at = putEightNibbles(putHexPrefix(at), i & 0xfffff);
      return i32(at - out);
    }
    case 12: { // arithmetic
      const f = (word >> 10) & 0x3;
      const o = ((word >> 10) & 0x4) | ((word >> 5) & 0x3);
      if (f == 3 && o > 5) break;
      if (f == 3) {
        at = putEntry(out, load<u64>(((word >> 7) & 0x20) | ((word >> 2) & 0x18), ALU_SPACE_TEXTS)); // o
        at = putEntry(at, load<u64>((word >> 4) & 0x38, CREG_COMMA_TEXTS)); // d
        at = putEntry(at, load<u64>((word >> 4) & 0x38, CREG_COMMA_TEXTS)); // d
        at = putEntry(at, load<u64>((word << 1) & 0x38, CREG_TEXTS)); // b
        return i32(at - out);
      }
      if (f == 2) {
        const i = (((word << 19) >> 31) << 5) | ((word >> 2) & 0x1f);
        store<u32>(out, 0x20646e61); // "and "
        at = putEntry(out + 4, load<u64>((word >> 4) & 0x38, CREG_COMMA_TEXTS)); // d
        at = putEntry(at, load<u64>((word >> 4) & 0x38, CREG_COMMA_TEXTS)); // d
        at = putThreeDigits(putMinus(at, i), abs<i32>(i));
        return i32(at - out);
      }
      const u = ((word >> 7) & 0x20) | ((word >> 2) & 0x1f);
      if (u == 0) {
        store<u16>(out, 0x2e63); // "c."
        at = putEntry(out + 2, load<u64>((f & 1) << 3, SHIFT_TEXTS));
        store<u32>(at, 0x20343669); // "i64 "
        at = putEntry(at + 4, load<u64>((word >> 4) & 0x38, CREG_TEXTS)); // d
        return i32(at - out);
      }
      at = putEntry(out, load<u64>((f & 1) << 3, SHIFT_SPACE_TEXTS));
      at = putEntry(at, load<u64>((word >> 4) & 0x38, CREG_COMMA_TEXTS)); // d
      at = putEntry(at, load<u64>((word >> 4) & 0x38, CREG_COMMA_TEXTS)); // d
      at = putFourNibbles(putHexPrefix(at), u);
      return i32(at - out);
    }
    case 13: { // c.j
      const i = (((word << 19) >> 31) << 10) | ((word << 1) & 0x200) | ((word >> 2) & 0x180) | (word & 0x40) | ((word >> 2) & 0x20) | ((word << 2) & 0x10) | ((word >> 8) & 0x8) | ((word >> 3) & 0x7);
      store<u16>(out, 0x206a); // "j "
      at = putFourNibbles(putHexPrefix(out + 2), 0x1000 + 2 * i);
      return i32(at - out);
    }
    case 14: { // c.beqz
      const i = (((word << 19) >> 31) << 7) | (word & 0x60) | ((word << 2) & 0x10) | ((word >> 8) & 0xc) | ((word >> 3) & 0x3);
      store<u64>(out, 0x207a716562); // "beqz "
      at = putEntry(out + 5, load<u64>((word >> 4) & 0x38, CREG_COMMA_TEXTS)); // a
      at = putFourNibbles(putHexPrefix(at), 0x1000 + 2 * i);
      return i32(at - out);
    }
    case 15: { // c.bnez
      const i = (((word << 19) >> 31) << 7) | (word & 0x60) | ((word << 2) & 0x10) | ((word >> 8) & 0xc) | ((word >> 3) & 0x3);
      store<u64>(out, 0x207a656e62); // "bnez "
      at = putEntry(out + 5, load<u64>((word >> 4) & 0x38, CREG_COMMA_TEXTS)); // a
      at = putFourNibbles(putHexPrefix(at), 0x1000 + 2 * i);
      return i32(at - out);
    }
    case 16: { // c.slli
      const u = ((word >> 7) & 0x20) | ((word >> 2) & 0x1f);
      if (u == 0) {
        store<u64>(out, 0x3436696c6c732e63); // "c.slli64"
        store<u8>(out, 0x20, 8); // " "
        at = putEntry(out + 9, load<u64>((word >> 4) & 0xf8, REG_TEXTS)); // d
        return i32(at - out);
      }
      const d = (word >> 7) & 0x1f;
      if (d == 0) {
        store<u64>(out, 0x7a20696c6c732e63); // "c.slli z"
        store<u32>(out, 0x2c6f7265, 8); // "ero,"
        at = putFourNibbles(putHexPrefix(out + 12), u);
        return i32(at - out);
      }
      store<u32>(out, 0x206c6c73); // "sll "
      at = putEntry(out + 4, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
      at = putEntry(at, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
      at = putFourNibbles(putHexPrefix(at), u);
      return i32(at - out);
    }
    case 17: { // c.fldsp
      const i = ((word << 1) & 0x38) | ((word >> 10) & 0x4) | ((word >> 5) & 0x3);
      store<u32>(out, 0x20646c66); // "fld "
      at = putEntry(out + 4, load<u64>((word >> 4) & 0xf8, FREG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 8 * i);
      store<u32>(at, 0x29707328); // "(sp)"
      return i32(at + 4 - out);
    }
    case 18: { // c.lwsp
      const d = (word >> 7) & 0x1f;
      if (d == 0) break;
      const i = ((word << 2) & 0x30) | ((word >> 9) & 0x8) | ((word >> 4) & 0x7);
      store<u32>(out, 0x20776c); // "lw "
      at = putEntry(out + 3, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 4 * i);
      store<u32>(at, 0x29707328); // "(sp)"
      return i32(at + 4 - out);
    }
    case 19: { // c.ldsp
      const d = (word >> 7) & 0x1f;
      if (d == 0) break;
      const i = ((word << 1) & 0x38) | ((word >> 10) & 0x4) | ((word >> 5) & 0x3);
      store<u32>(out, 0x20646c); // "ld "
      at = putEntry(out + 3, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
      at = putThreeDigits(at, 8 * i);
      store<u32>(at, 0x29707328); // "(sp)"
      return i32(at + 4 - out);
    }
    case 20: { // moves, sums and jumps by register
      const d = (word >> 7) & 0x1f;
      const s = (word >> 2) & 0x1f;
      if (s != 0 && d == 0) {
        store<u16>(out, 0x2e63); // "c."
        at = putEntry(out + 2, load<u64>((word >> 9) & 0x8, MOVE_TEXTS)); // k
        store<u64>(at, 0x2c6f72657a20); // " zero,"
        at = putEntry(at + 6, load<u64>((word << 1) & 0xf8, REG_TEXTS)); // s
        return i32(at - out);
      }
      const k = (word >> 12) & 0x1;
      if (s != 0 && k == 0) {
        store<u32>(out, 0x20766d); // "mv "
        at = putEntry(out + 3, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
        at = putEntry(at, load<u64>((word << 1) & 0xf8, REG_TEXTS)); // s
        return i32(at - out);
      }
      if (s != 0) {
        store<u32>(out, 0x20646461); // "add "
        at = putEntry(out + 4, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
        at = putEntry(at, load<u64>((word >> 4) & 0xf8, REG_COMMA_TEXTS)); // d
        at = putEntry(at, load<u64>((word << 1) & 0xf8, REG_TEXTS)); // s
        return i32(at - out);
      }
      if (k == 0 && d == 1) {
        store<u32>(out, 0x746572); // "ret"
        return 3;
      }
      if (d != 0) {
        at = putEntry(out, load<u64>((word >> 9) & 0x8, JUMP_SPACE_TEXTS)); // k
        at = putEntry(at, load<u64>((word >> 4) & 0xf8, REG_TEXTS)); // d
        return i32(at - out);
      }
      if (k == 1) {
        store<u64>(out, 0x6b6165726265); // "ebreak"
        return 6;
      }
      break;
    }
    case 21: { // c.fsdsp
      const i = ((word >> 4) & 0x38) | ((word >> 10) & 0x7);
      store<u32>(out, 0x20647366); // "fsd "
      at = putEntry(out + 4, load<u64>((word << 1) & 0xf8, FREG_COMMA_TEXTS)); // s
      at = putThreeDigits(at, 8 * i);
      store<u32>(at, 0x29707328); // "(sp)"
      return i32(at + 4 - out);
    }
    case 22: { // c.swsp
      const i = ((word >> 3) & 0x30) | ((word >> 9) & 0xf);
      store<u32>(out, 0x207773); // "sw "
      at = putEntry(out + 3, load<u64>((word << 1) & 0xf8, REG_COMMA_TEXTS)); // s
      at = putThreeDigits(at, 4 * i);
      store<u32>(at, 0x29707328); // "(sp)"
      return i32(at + 4 - out);
    }
    case 23: { // c.sdsp
      const i = ((word >> 4) & 0x38) | ((word >> 10) & 0x7);
      store<u32>(out, 0x206473); // "sd "
      at = putEntry(out + 3, load<u64>((word << 1) & 0xf8, REG_COMMA_TEXTS)); // s
      at = putThreeDigits(at, 8 * i);
      store<u32>(at, 0x29707328); // "(sp)"
      return i32(at + 4 - out);
    }
  }
  const w = word;
  store<u64>(out, 0x2065747962322e); // ".2byte "
  at = putFourNibbles(putHexPrefix(out + 7), w);
  return i32(at - out);
}
