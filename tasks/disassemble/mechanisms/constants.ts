import { times } from "../../machinery/families/drawing.js";
import { floatPrinter, namePrinter } from "../printers/tabulated.js";
import { type Mechanism, mostlySmall, OPERAND_BITS, someOf, sometimes } from "./mechanism.js";

const longConstant: Mechanism = {
  effort: 105,
  sketch(draw, { registerBits: bits }) {
    const width = OPERAND_BITS - bits - 1;
    const upper = draw.oneOf(["lui {reg d}, #{hex i & 0xfffff}", "addsp {reg d}, #{dec 16 * i}"]);
    return {
      title: "a long constant",
      widths: { d: bits, u: 1, i: width },
      signed: "i",
      scattered: "i",
      rows: [
        { when: "u == 1", text: upper },
        draw.coin() && { when: "i == 0", text: "clr {reg d}" },
        { text: `${draw.oneOf(["movi", "ldi", "const"])} {reg d}, #{dec i}` },
      ],
      habits: [
        mostlySmall(draw, "i", width - 2),
        { percent: 5 * draw.between(8, 17), field: "u", equals: "0" },
      ],
      printers: [],
    };
  },
};

const rotatedByte: Mechanism = {
  effort: 95,
  sketch(draw, { registerBits: bits }) {
    const operationBits = OPERAND_BITS - bits - 12;
    const names = someOf(draw, operationBits, "mov mvn cmp cmn tst teq add sub rsb bic");
    const value = (formula: string) => `{rotating o} {reg d}, #{${style} ${formula}}`;
    const style = draw.oneOf(["hex", "num"]);
    const variants = [
      [{ text: value("rotated(i, 2 * r)") }],
      [{ when: "r == 0", text: "{rotating o} {reg d}, #{dec i}" }, { text: value("rotated(i, 2 * r)") }],
      [{ when: "r < 4", text: value("spread(i, r & 3)") }, { text: value("rotated(i | 128, 2 * r)") }],
    ];
    return {
      title: "a rotated byte",
      widths: { d: bits, o: operationBits, r: 4, i: 8 },
      scattered: draw.oneOf(["i", "r"]),
      rows: draw.oneOf(variants),
      habits: [{ percent: 5 * draw.between(2, 10), field: "r", equals: "0" }],
      printers: [namePrinter("rotating", names)],
    };
  },
};

/** The codes with at most one 0, whose element would be all ones or have no size. */
const NO_BITMASK = "(s | (s + 1)) >= 63";

const bitmask: Mechanism = {
  effort: 120,
  sketch(draw, { registerBits: bits }) {
    const operationBits = draw.between(2, OPERAND_BITS - bits - 11);
    const all = "and orr eor ands tst bic orn eon mov bics test set clr flip mask keep";
    return {
      title: "a repeating mask",
      widths: { d: bits, o: operationBits, r: 5, s: 6 },
      scattered: draw.oneOf(["s", "r", undefined]),
      rows: [
        { when: NO_BITMASK },
        { text: `{logic o} {reg d}, #{${draw.oneOf(["hex", "num"])} bitmask(s, r)}` },
      ],
      habits: [
        { percent: 5 * draw.between(6, 16), field: "s", fitsBits: draw.between(4, 5) },
        sometimes(draw, "r", 0),
      ],
      printers: [namePrinter("logic", someOf(draw, operationBits, all))],
    };
  },
};

const smallFloat: Mechanism = {
  effort: 100,
  sketch(draw) {
    const fractionBits = draw.between(4, 5);
    const letter = draw.oneOf(["f", "fp", "s"]);
    const start = "{floating o}{precision p} {freg d}, #";
    return {
      title: "a float constant",
      widths: { d: 5, o: draw.between(2, 3), p: 2, s: 1, i: 3 + fractionBits },
      scattered: draw.oneOf(["i", undefined]),
      rows: [
        draw.coin() && { when: "i == 0", text: `${start}{sign s}0.0` },
        { text: `${start}{sign s}{float i}` },
      ],
      habits: [sometimes(draw, "i", 0), { percent: 60, field: "s", equals: "0" }],
      printers: [
        namePrinter("floating", someOf(draw, 3, "fmov fadd fmul fcmp fmin fmax fsub fdiv fli")),
        namePrinter("precision", someOf(draw, 2, ".h .s .d .q .ps")),
        namePrinter(
          "freg",
          times(32, (number) => letter + number),
        ),
        namePrinter("sign", ["", "-"]),
        floatPrinter(fractionBits, draw.between(2, 3)),
      ],
    };
  },
};

export const CONSTANTS = [longConstant, rotatedByte, bitmask, smallFloat];
