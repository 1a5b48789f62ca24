import { braced, type Code, paragraphs } from "../../machinery/families/emit.js";
import {
  type Form,
  type Format,
  formsOf,
  hex,
  holesOf,
  type OutputByte,
  type Range,
  spellingsOf,
  weightsOf,
} from "../format.js";

/** As the spec and the oracle both write it, with the token's bytes as b0, b1 and so on. */
export function indexFormula(form: Form): string {
  const weights = weightsOf(form);
  const terms = form.bytes.map(([least], place) => {
    const skip =
      place === form.order[0] && form.gap !== undefined ? ` - (b${place} > ${hex(form.gap)} ? 1 : 0)` : "";
    const digit = least === 0 && !skip ? `b${place}` : `(b${place} - ${hex(least)}${skip})`;
    return weights[place] === 1 ? digit : `${digit} * ${weights[place]}`;
  });
  return terms.join(" + ");
}

export function byteFormula({ tag, shift, bits }: OutputByte): string {
  const field = `${shift === 0 ? "w" : `(w >> ${shift})`} & ${hex(2 ** bits - 1)}`;
  return tag === 0 ? field : `${hex(tag)} + (${field})`;
}

export function within(name: string, [least, most]: Range): string {
  if (least === most) return `${name} == ${hex(least)}`;
  return least === 0 ? `${name} <= ${hex(most)}` : `${name} >= ${hex(least)} && ${name} <= ${hex(most)}`;
}

export function mapTables(format: Format): Code {
  return formsOf(format).map(
    ({ name, map }) =>
      map !== undefined && `const MAP_${name} = memory.data<u16>([${map.map(hex).join(", ")}]);`,
  );
}

function readForm(format: Format, form: Form): Code {
  const { name, bytes, base, gap, leastIndex, map, order } = form;
  const tests = [
    ...(bytes.length > 1 ? [`left >= ${bytes.length}`] : []),
    ...bytes.flatMap((range, place) =>
      range[0] === 0 && range[1] === 0xff ? [] : within(`b${place}`, range),
    ),
    ...(gap === undefined ? [] : [`b${order[0]} != ${hex(gap)}`]),
  ];
  return [
    `// ${name}`,
    braced(
      `if (${tests.join(" && ")})`,
      `const index: u32 = ${indexFormula(form)};`,
      leastIndex !== undefined && `if (index < ${hex(leastIndex)}) return -1;`,
      `const value: u32 = ${map ? `load<u16>(MAP_${name} + 2 * index)` : base ? `${hex(base)} + index` : "index"};`,
      holesOf(format, [form]).map((hole) => `if (${within("value", hole)}) return -1;`),
      `return ${bytes.length} | (write(out, value) << 8);`,
    ),
  ];
}

/** The spec, line by line, as a function with this head that takes `at`, `out` and `left`. */
export function oneToken(format: Format, head: string): Code[] {
  const forms = formsOf(format);
  const spellings = spellingsOf(format, forms).map(({ bias, bytes }, n, all) => {
    const body = [
      `const w = value${bias ? ` - ${hex(bias)}` : ""};`,
      bytes.map((byte, place) => `store<u8>(out + ${place}, ${byteFormula(byte)});`),
      `return ${bytes.length};`,
    ];
    return n + 1 < all.length ? braced(`if (value < ${hex(all[n + 1].least)})`, body) : body;
  });
  const longest = forms.reduce((a, b) => (b.bytes.length > a.bytes.length ? b : a));
  return [
    mapTables(format),
    [
      "// Returns the number of bytes written.",
      braced("function write(out: usize, value: u32): i32", spellings),
    ],
    braced(
      `${head}(at: usize, out: usize, left: u32): i32`,
      longest.bytes.map((_, place) => `const b${place}: u32 = load<u8>(at + ${place});`),
      forms.map((form) => readForm(format, form)),
      "return -1;",
    ),
  ];
}

export function oracleSource(format: Format): string {
  return paragraphs("// The spec of one token, form by form.", ...oneToken(format, "export function run"));
}

export function plainSource(format: Format): string {
  return paragraphs("// The plain start: one token a step.", ...oneToken(format, "export function run"));
}
