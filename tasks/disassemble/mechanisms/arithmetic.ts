import { namePrinter } from "../printers/tabulated.js";
import { CONDITIONS, type Mechanism, mostlySmall, OPERAND_BITS, someOf, sometimes } from "./mechanism.js";

const threeRegisters: Mechanism = {
  effort: 100,
  sketch(draw, { registerBits: bits, zero }) {
    const all =
      "add sub and or xor adc sbc mul mulh mulhu div divu rem remu min max slt sltu andn sll srl sra";
    const names = someOf(draw, 4, all, ["sub", "or"]);
    const [sub, or] = [names.indexOf("sub"), names.indexOf("or")];
    const hasCondition = bits === 4;
    const suffix = hasCondition ? "{guard c}" : "";
    const aliases = draw.shuffled([
      { when: `o == ${or} && a == b`, text: `mov${suffix} {reg d}, {reg a}` },
      { when: `o == ${sub} && a == ${zero}`, text: `neg${suffix} {reg d}, {reg b}` },
      { when: `o == ${sub} && d == ${zero}`, text: `cmp${suffix} {reg a}, {reg b}` },
    ]);
    return {
      title: "three registers",
      widths: { d: bits, a: bits, b: bits, o: 4, ...(hasCondition && { c: 3 }) },
      rows: [
        ...aliases.slice(draw.between(0, 1)),
        draw.coin() && { when: "d == a", text: `{alu o}${suffix} {reg d}, {reg b}` },
        { text: `{alu o}${suffix} {reg d}, {reg a}, {reg b}` },
      ],
      habits: [sometimes(draw, "o", or), sometimes(draw, "a", "d"), sometimes(draw, "b", "a")],
      printers: [
        namePrinter("alu", names),
        namePrinter("guard", ["", ...someOf(draw, 3, CONDITIONS).slice(1)]),
      ],
    };
  },
};

const shiftedRegister: Mechanism = {
  effort: 100,
  sketch(draw, { registerBits: bits }) {
    const shifts = someOf(draw, 2, "lsl lsr asr ror");
    const operationBits = bits === 4 ? draw.between(3, 4) : 2;
    const all = "adds subs ands orrs eors bics cmp cmn tst teq mvn mov rsb orn adcs sbcs";
    const start = "{shifted o} {reg d}, {reg a}";
    return {
      title: "a shifted register",
      widths: { d: bits, a: bits, o: operationBits, t: 2, n: 5 },
      scattered: draw.oneOf(["n", undefined]),
      rows: [
        { when: `n == 0 && t == ${shifts.indexOf("lsl")}`, text: start },
        draw.coin() && { when: `n == 0 && t == ${shifts.indexOf("ror")}`, text: `${start}, rrx` },
        { text: `${start}, {shift t} #{dec ${draw.oneOf(["n", "((n - 1) & 31) + 1"])}}` },
      ],
      habits: [sometimes(draw, "n", 0), { percent: 50, field: "t", equals: `${shifts.indexOf("lsl")}` }],
      printers: [namePrinter("shifted", someOf(draw, operationBits, all)), namePrinter("shift", shifts)],
    };
  },
};

const shortImmediate: Mechanism = {
  effort: 120,
  sketch(draw, { registerBits: bits, zero }) {
    const operationBits = bits === 4 ? draw.between(1, 2) : 1;
    const width = OPERAND_BITS - 2 * bits - operationBits;
    const names = someOf(draw, operationBits, "addi slti andi ori xori muli sltiu", ["addi"]);
    const add = names.indexOf("addi");
    const value = `#{${draw.oneOf(["dec", "num"])} i}`;
    return {
      title: "two registers and an immediate",
      widths: { d: bits, a: bits, o: operationBits, i: width },
      signed: "i",
      scattered: "i",
      rows: [
        { when: `o == ${add} && a == ${zero}`, text: `li {reg d}, ${value}` },
        draw.coin() && { when: `o == ${add} && i == 0`, text: "mv {reg d}, {reg a}" },
        draw.coin() && { when: "d == a", text: `{withImmediate o} {reg d}, ${value}` },
        { text: `{withImmediate o} {reg d}, {reg a}, ${value}` },
      ],
      habits: [mostlySmall(draw, "i", width), sometimes(draw, "a", "d"), sometimes(draw, "a", zero)],
      printers: [namePrinter("withImmediate", names)],
    };
  },
};

const bitField: Mechanism = {
  effort: 120,
  sketch(draw) {
    const registers = "{reg d}, {reg a}";
    return {
      title: "a field of bits",
      widths: { d: 4, a: 4, o: 1, r: 5, s: 5 },
      scattered: draw.oneOf(["r", "s", undefined]),
      rows: [
        { when: "s == 31", text: `{rightShift o} ${registers}, #{dec r}` },
        draw.coin() && { when: "o == 1 && s + 1 == r", text: `lsl ${registers}, #{dec 31 - s}` },
        draw.coin() && { when: "r == 0 && s == 7", text: `{signedness o}xtb ${registers}` },
        { when: "s < r", text: `{signedness o}bfiz ${registers}, #{dec 32 - r}, #{dec s + 1}` },
        { text: `{signedness o}bfx ${registers}, #{dec r}, #{dec ((s - r) & 31) + 1}` },
      ],
      habits: [sometimes(draw, "s", "(r - 1) & 31"), sometimes(draw, "s", 31)],
      printers: [namePrinter("rightShift", ["asr", "lsr"]), namePrinter("signedness", ["s", "u"])],
    };
  },
};

export const ARITHMETIC = [threeRegisters, shiftedRegister, shortImmediate, bitField];
