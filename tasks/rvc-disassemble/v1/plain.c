// Decodes by quadrant and funct3, and prints through a small formatter.
#include <stdint.h>

static const char NAMES[2][32][5] = {
    {"zero", "ra", "sp", "gp", "tp", "t0", "t1", "t2", "s0", "s1", "a0",  "a1",  "a2", "a3", "a4", "a5",
     "a6",   "a7", "s2", "s3", "s4", "s5", "s6", "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"},
    {"ft0", "ft1", "ft2", "ft3", "ft4", "ft5", "ft6", "ft7", "fs0", "fs1", "fa0",  "fa1",  "fa2", "fa3", "fa4",  "fa5",
     "fa6", "fa7", "fs2", "fs3", "fs4", "fs5", "fs6", "fs7", "fs8", "fs9", "fs10", "fs11", "ft8", "ft9", "ft10", "ft11"}};
static const char ALU[6][14] = {"sub R,R,R", "xor R,R,R", "or R,R,R", "and R,R,R", "subw R,R,R", "addw R,R,R"};

static char* put(char* at, const char* text) {
  while (*text) *at++ = *text++;
  return at;
}

static char* putDigits(char* at, unsigned value, unsigned radix) {
  int count = 1;
  for (unsigned rest = value; rest >= radix; rest /= radix) count++;
  for (int n = count - 1; n >= 0; n--, value /= radix) at[n] = "0123456789abcdef"[value % radix];
  return at + count;
}

// Each capital takes the next operand: R a register, F a float register, D a decimal, and X a hex number.
static int print(char* out, const char* form, int first, int second, int third) {
  char* at = out;
  for (; *form; form++) {
    if (*form < 'A' || *form > 'Z') {
      *at++ = *form;
      continue;
    }
    if (*form == 'X') at = putDigits(put(at, "0x"), first, 16);
    else if (*form == 'D') at = first < 0 ? putDigits(put(at, "-"), -first, 10) : putDigits(at, first, 10);
    else at = put(at, NAMES[*form == 'F'][first]);
    first = second;
    second = third;
  }
  return at - out;
}

// Bits high to low of the word, moved so that the lowest is bit `to`.
#define BITS(high, low, to) (int)((word >> (low) & ((2 << ((high) - (low))) - 1)) << (to))
#define SIGN(to) -BITS(12, 12, to)
#define TEXT(form, first, second, third) return print(out, form, first, second, third)

int run(uint32_t word, char* out) {
  const int d = BITS(11, 7, 0), s = BITS(6, 2, 0), high = 8 + (d & 7), low = 8 + (s & 7);
  const int i = SIGN(5) | s, u = i & 63;
  const int words = BITS(5, 5, 6) | BITS(12, 10, 3) | BITS(6, 6, 2), doubles = BITS(6, 5, 6) | BITS(12, 10, 3);
  const int loaded = BITS(4, 2, 6) | BITS(12, 12, 5) | BITS(6, 5, 3), stored = BITS(9, 7, 6) | BITS(12, 10, 3);
  const int target = 0x1000 + (SIGN(8) | BITS(6, 5, 6) | BITS(2, 2, 5) | BITS(11, 10, 3) | BITS(4, 3, 1));
  switch (BITS(1, 0, 3) | BITS(15, 13, 0)) {
    case 0:
      if (word == 0) TEXT("unimp", 0, 0, 0);
      if (word < 32) break;
      TEXT("add R,sp,D", low, BITS(10, 7, 6) | BITS(12, 11, 4) | BITS(5, 5, 3) | BITS(6, 6, 2), 0);
    case 1: TEXT("fld F,D(R)", low, doubles, high);
    case 2: TEXT("lw R,D(R)", low, words, high);
    case 3: TEXT("ld R,D(R)", low, doubles, high);
    case 5: TEXT("fsd F,D(R)", low, doubles, high);
    case 6: TEXT("sw R,D(R)", low, words, high);
    case 7: TEXT("sd R,D(R)", low, doubles, high);
    case 8:
      if (d == 0) TEXT(i ? "c.nop D" : "nop", i, 0, 0);
      TEXT("add R,R,D", d, d, i);
    case 9:
      if (d == 0) break;
      TEXT(i ? "addw R,R,D" : "sext.w R,R", d, d, i);
    case 10: TEXT(d ? "li R,D" : "c.li R,D", d, i, 0);
    case 11:
      if (d == 2) TEXT("add sp,sp,D", SIGN(9) | BITS(4, 3, 7) | BITS(5, 5, 6) | BITS(2, 2, 5) | BITS(6, 6, 4), 0, 0);
      if (i == 0) break;
      TEXT(d ? "lui R,X" : "c.lui R,X", d, i & 0xfffff, 0);
    case 12:
      if (d >> 3 == 0) TEXT(u ? "srl R,R,X" : "c.srli64 R", high, high, u);
      if (d >> 3 == 1) TEXT(u ? "sra R,R,X" : "c.srai64 R", high, high, u);
      if (d >> 3 == 2) TEXT("and R,R,D", high, high, i);
      if (u >> 3 > 5) break;
      TEXT(ALU[u >> 3], high, high, low);
    case 13:
      TEXT("j X", 0x1000 + (SIGN(11) | BITS(8, 8, 10) | BITS(10, 9, 8) | BITS(6, 6, 7) | BITS(7, 7, 6) |
                            BITS(2, 2, 5) | BITS(11, 11, 4) | BITS(5, 3, 1)), 0, 0);
    case 14: TEXT("beqz R,X", high, target, 0);
    case 15: TEXT("bnez R,X", high, target, 0);
    case 16:
      if (u == 0) TEXT("c.slli64 R", d, 0, 0);
      if (d == 0) TEXT("c.slli zero,X", u, 0, 0);
      TEXT("sll R,R,X", d, d, u);
    case 17: TEXT("fld F,D(sp)", d, loaded, 0);
    case 18:
      if (d == 0) break;
      TEXT("lw R,D(sp)", d, BITS(3, 2, 6) | BITS(12, 12, 5) | BITS(6, 4, 2), 0);
    case 19:
      if (d == 0) break;
      TEXT("ld R,D(sp)", d, loaded, 0);
    case 20:
      if (word & 0x1000) {
        if (s == 0) TEXT(d ? "jalr R" : "ebreak", d, 0, 0);
        if (d == 0) TEXT("c.add zero,R", s, 0, 0);
        TEXT("add R,R,R", d, d, s);
      }
      if (s != 0) TEXT(d ? "mv R,R" : "c.mv R,R", d, s, 0);
      if (d == 0) break;
      TEXT(d == 1 ? "ret" : "jr R", d, 0, 0);
    case 21: TEXT("fsd F,D(sp)", s, stored, 0);
    case 22: TEXT("sw R,D(sp)", s, BITS(8, 7, 6) | BITS(12, 9, 2), 0);
    case 23: TEXT("sd R,D(sp)", s, stored, 0);
  }
  TEXT(".2byte X", word, 0, 0);
}
