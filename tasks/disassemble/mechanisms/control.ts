import { systemRegisterPrinter } from "../printers/system-registers.js";
import { flagPrinter, namePrinter } from "../printers/tabulated.js";
import { CONDITIONS, type Mechanism, mostlySmall, OPERAND_BITS, someOf, sometimes } from "./mechanism.js";

const conditionalBranch: Mechanism = {
  effort: 105,
  sketch(draw) {
    const hintBits = draw.between(1, 2);
    const width = OPERAND_BITS - 4 - hintBits;
    const target = `.{rel ${draw.oneOf(["2 * i", "4 * i", "2 * i + 4", "4 * i + 8"])}}`;
    const always = draw.between(0, 15);
    const conditions = someOf(draw, 4, CONDITIONS).with(always, "al");
    return {
      title: "a conditional branch",
      widths: { c: 4, h: hintBits, i: width },
      signed: "i",
      scattered: "i",
      rows: [
        draw.coin() && { when: `c == ${always}`, text: `jmp ${target}` },
        { text: `${draw.oneOf(["b", "b.", "j"])}{condition c}{hint h} ${target}` },
      ],
      habits: [mostlySmall(draw, "i", width - 2), sometimes(draw, "c", always)],
      printers: [
        namePrinter("condition", conditions),
        namePrinter(
          "hint",
          [
            "",
            ...draw.oneOf([
              ["+", "-", "l"],
              [".t", ".nt", ".d"],
            ]),
          ].slice(0, 1 << hintBits),
        ),
      ],
    };
  },
};

const SYSTEM_STEMS =
  "status epc cause tval ie ip scratch tvec cycle time instret id base limit mask ctl dbg pmcfg";

const systemRegister: Mechanism = {
  effort: 105,
  sketch(draw, { registerBits: bits, zero }) {
    const width = draw.between(11, 12);
    const stems = someOf(draw, 4, SYSTEM_STEMS);
    const offsets = draw.shuffled([...Array(128).keys()]);
    const banks = draw.shuffled([...Array(1 << (width - 7)).keys()]);
    const all = someOf(draw, 2, "m s h u v d").flatMap((level, bank) =>
      stems.map((stem, index): [number, string] => [128 * banks[bank] + offsets[index], level + stem]),
    );
    const named = new Map(draw.shuffled(all).slice(0, draw.between(36, 52)));
    const names = someOf(draw, 2, "csrrw csrrs csrrc mrs mfsr swap");
    const written = draw.between(0, 3);
    return {
      title: "a system register",
      widths: { d: bits, o: 2, n: width },
      scattered: draw.oneOf(["n", undefined]),
      rows: [
        draw.coin() && { when: `o == ${written} && d == ${zero}`, text: "clrsr {system n}" },
        draw.coin() && { when: `o == ${written}`, text: "{control o} {system n}, {reg d}" },
        { text: "{control o} {reg d}, {system n}" },
      ],
      habits: [{ percent: draw.between(80, 96), field: "n", among: [...named.keys()] }],
      printers: [namePrinter("control", names), systemRegisterPrinter(width, named)],
    };
  },
};

const barrier: Mechanism = {
  effort: 100,
  sketch(draw) {
    const letters = draw
      .shuffled([..."iorwxdp"])
      .slice(0, draw.between(6, 7))
      .join("");
    const start = "{barrier o}{scope s} {flags p}";
    return {
      title: "a barrier",
      widths: { o: 2, s: 3, p: letters.length, q: letters.length },
      scattered: draw.oneOf(["p", "q", undefined]),
      rows: [
        draw.coin() && { when: `p == ${(1 << letters.length) - 1} && q == p`, text: "{barrier o}{scope s}" },
        draw.coin() && { when: "p == q", text: start },
        { text: `${start}, {flags q}` },
      ],
      habits: [sometimes(draw, "p", (1 << letters.length) - 1), sometimes(draw, "q", "p")],
      printers: [
        namePrinter("barrier", someOf(draw, 2, "fence dmb dsb sync wait flush")),
        namePrinter("scope", ["", ...someOf(draw, 3, ".sy .ish .osh .nsh .cta .gpu .sys .tso .io").slice(1)]),
        flagPrinter("flags", letters, draw.oneOf(["0", "none"])),
      ],
    };
  },
};

export const CONTROL = [conditionalBranch, systemRegister, barrier];
