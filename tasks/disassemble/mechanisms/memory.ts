import { times } from "../../machinery/families/drawing.js";
import { listPrinter } from "../printers/register-list.js";
import { namePrinter } from "../printers/tabulated.js";
import { address, type Mechanism, mostlySmall, OPERAND_BITS, someOf, sometimes } from "./mechanism.js";

const scaledOffset: Mechanism = {
  effort: 115,
  sketch(draw, dialect) {
    const bits = dialect.registerBits;
    const width = OPERAND_BITS - bits - 6;
    const start = "{access o}{size k} {reg d}, ";
    const base = `{reg b + ${draw.oneOf(bits === 4 ? [4, 8] : [8, 16])}}`;
    return {
      title: "a scaled offset",
      widths: { d: bits, o: 1, k: 2, b: 3, i: width },
      signed: draw.oneOf(["i", undefined]),
      scattered: "i",
      rows: [
        draw.coin() && { when: "i == 0", text: start + address(dialect, base) },
        { text: start + address(dialect, base, `{${draw.oneOf(["dec", "dec", "num"])} i << k}`) },
      ],
      habits: [mostlySmall(draw, "i", width), sometimes(draw, "i", 0)],
      printers: [
        namePrinter(
          "access",
          draw.oneOf([
            ["l", "s"],
            ["ld", "st"],
            ["ldr", "str"],
          ]),
        ),
        namePrinter(
          "size",
          draw.oneOf([
            ["b", "h", "w", "d"],
            ["b", "h", "", "d"],
            [".b", ".w", ".l", ".q"],
          ]),
        ),
      ],
    };
  },
};

const addressingModes: Mechanism = {
  effort: 110,
  sketch(draw, dialect) {
    const { registerBits: bits, bracketed, stack } = dialect;
    const width = OPERAND_BITS - 2 * bits - 3;
    const offset = `{dec ${draw.oneOf([2, 4, 8])} * i}`;
    const [plain, base] = [address(dialect, "{reg b}", offset), address(dialect, "{reg b}")];
    const index = `{reg i & ${(1 << bits) - 1}}`;
    const modes = draw.shuffled([
      plain,
      `${plain}!`,
      bracketed ? `${base}, #${offset}` : `${plain}+`,
      bracketed ? `[{reg b}, ${index}]` : `({reg b}, ${index})`,
    ]);
    return {
      title: "addressing modes",
      widths: { d: bits, b: bits, o: 1, m: 2, i: width },
      signed: "i",
      scattered: draw.oneOf(["i", undefined]),
      rows: modes.map((mode, m) => ({
        ...(m < 3 && { when: `m == ${m}` }),
        text: `{transfer o} {reg d}, ${mode}`,
      })),
      habits: [{ percent: 5 * draw.between(6, 14), field: "m", equals: "0" }, sometimes(draw, "b", stack)],
      printers: [
        namePrinter(
          "transfer",
          draw.oneOf([
            ["ldx", "stx"],
            ["load", "store"],
            ["get", "put"],
          ]),
        ),
      ],
    };
  },
};

const registerList: Mechanism = {
  effort: 200,
  sketch(draw, { stack }) {
    const count = draw.between(9, 10);
    const hasBase = count === 9;
    const list = listPrinter(
      draw.oneOf(["x", "w", "d"]),
      count,
      draw.oneOf([2, 3] as const),
      draw.oneOf([",", "/"]),
    );
    const names = someOf(draw, 2, "ldm stm ldd std lmw smw");
    return {
      title: "a list of registers",
      widths: { ...(hasBase ? { d: 4, u: 1 } : { u: 2, c: 3 }), o: 2, m: count } as Record<string, number>,
      scattered: draw.oneOf(["m", undefined]),
      rows: hasBase
        ? [
            { when: "m == 0" },
            { when: `d == ${stack} && u == 1`, text: "{stacking o} {{list m}}" },
            { text: "{multiple o} {reg d}{update u}, {{list m}}" },
          ]
        : [{ when: "m == 0" }, { text: "{stacking o}{bank u} {{list m}}{frame c}" }],
      habits: [mostlySmall(draw, "m", count), ...(hasBase ? [sometimes(draw, "d", stack)] : [])],
      printers: [
        list,
        namePrinter("multiple", names),
        namePrinter("stacking", someOf(draw, 2, "push pop save rest")),
        namePrinter("update", ["", "!"]),
        namePrinter("bank", ["", "u", "s", "m"]),
        namePrinter(
          "frame",
          times(8, (slots) => (slots ? `+${slots}` : "")),
        ),
      ],
    };
  },
};

const vectorGroup: Mechanism = {
  effort: 120,
  sketch(draw, dialect) {
    const letter = draw.oneOf(["v", "z", "q"]);
    const base = address(dialect, "{reg d}");
    const last = draw.oneOf(["(v + n) & 31", "(v + (1 << n) - 1) & 31"]);
    return {
      title: "a group of vectors",
      widths: { d: dialect.registerBits, o: 2, v: 5, n: 2, t: 3, u: 1 },
      scattered: draw.oneOf(["v", "t"]),
      rows: [
        { when: "n == 0", text: `{vector o}{lanes t} {vreg v}, ${base}{advance u}` },
        { text: `{vector o}{lanes t} {vreg v}-{vreg ${last}}, ${base}{advance u}` },
      ],
      habits: [sometimes(draw, "n", 0)],
      printers: [
        namePrinter("vector", someOf(draw, 2, "vld vst vldr vlu vsu")),
        namePrinter("lanes", someOf(draw, 3, ".8b .16b .4h .8h .2s .4s .1d .2d")),
        namePrinter(
          "vreg",
          times(32, (number) => letter + number),
        ),
        namePrinter("advance", ["", dialect.bracketed ? "!" : "+"]),
      ],
    };
  },
};

export const MEMORY = [scaledOffset, addressingModes, registerList, vectorGroup];
