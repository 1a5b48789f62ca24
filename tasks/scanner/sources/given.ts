import { times } from "../../machinery/families/drawing.js";
import { braced, type Code, helpersUsedBy, linesOf, paragraphs } from "../../machinery/families/emit.js";
import { layoutOf, type Mechanism, setsOf } from "../format.js";
import { classify } from "./classify.js";

const HELPERS = {
  join: `// The top bits of 64 lanes.
@inline function join(a: v128, b: v128, c: v128, d: v128): u64 {
  const low = u32(i8x16.bitmask(a) | (i8x16.bitmask(b) << 16)), high = u32(i8x16.bitmask(c) | (i8x16.bitmask(d) << 16));
  return u64(low) | (u64(high) << 32);
}`,
  after: `// The bytes that follow those of a mask.
@inline function after(mask: u64, carry: u64): u64 {
  return (mask << 1) | carry;
}`,
  prefixXor: `// Bit n is the xor of bits 0 to n.
@inline function prefixXor(x: u64): u64 {
  x ^= x << 1; x ^= x << 2; x ^= x << 4; x ^= x << 8; x ^= x << 16;
  return x ^ (x << 32);
}`,
  latch: `// On from each bit of \`on\` until the next of \`off\`, which shares none with it. A carry does the running (Parabix).
@inline function latch(on: u64, off: u64, carry: u64): u64 {
  return on | ~(off | (on + carry + ~off));
}`,
  everyOther: `// The first, third, fifth bit and so on of each run. A borrow tells whether it starts at an odd place (simdjson).
@inline function everyOther(runs: u64): u64 {
  const ODD: u64 = 0xaaaaaaaaaaaaaaaa;
  return ((((runs << 1) | ODD) - runs) ^ ODD) & runs;
}`,
  togglesInLine: `// A prefix xor that starts again from 0 at each stop.
@inline function togglesInLine(toggles: u64, stops: u64, carry: u64): u64 {
  const parity = prefixXor(toggles ^ carry);
  return parity ^ latch(stops & parity, stops & ~parity, 0);
}`,
};

const uses = (code: Code, name: string) => new RegExp(`\\b${name}\\b`).test(linesOf(code).join("\n"));

/** The body of `run`. */
function scan(mechanisms: readonly Mechanism[]): Code {
  const { fields, lookBack, stateBytes, marks } = layoutOf(mechanisms);
  const rules = mechanisms.map(({ masks }) => masks);
  const { tests, shared } = classify(setsOf(mechanisms).filter(([name]) => uses(rules, name)));
  const masks: Record<string, string> = Object.assign(tests, ...mechanisms.map(({ vectors }) => vectors));
  const vectors = {
    low: "v128.and(c, splat(15))",
    high: "v128.and(i16x8.shr_u(c, 4), splat(15))",
    ...shared,
  };

  const constants = new Map<string, string>();
  const inQuarter = (expression: string, quarter: number) =>
    expression
      .replace(/\b(c\d?|low|high|buckets\d+)\b/g, `$1_${quarter}`)
      .replace(/(splat|table)\(([^)]*)\)/g, (_, kind, values) => {
        const value = `v128.${kind === "splat" ? "load8_splat" : "load"}(memory.data<i8>([${values}]))`;
        const name = kind === "splat" ? `all${Number(values) & 255}` : `table${constants.size}`;
        if (!constants.has(value)) constants.set(value, name);
        return constants.get(value) as string;
      });
  const needed = [Object.values(masks), Object.values(shared)];
  const loads = times(lookBack + 1, (back) => {
    const load = (quarter: number) => `v128.load(block, ${stateBytes + 16 * quarter - back})`;
    return `const ${times(4, (quarter) => `c${back || ""}_${quarter} = ${load(quarter)}`).join(", ")};`;
  });
  const derived = Object.entries(vectors)
    .filter(([name]) => uses(needed, name))
    .map(([name, value]) =>
      times(4, (quarter) => `const ${name}_${quarter} = ${inQuarter(value, quarter)};`),
    );

  const declared = new Set<string>();
  const declare = (name: string): Code => {
    const twin = [...declared].find((other) => masks[other] === masks[name]);
    if (twin && twin !== name) return `const ${name} = ${twin};`;
    const quarters = times(4, (quarter) => inQuarter(masks[name], quarter));
    if (quarters[0].length < 28) return `const ${name} = join(${quarters.join(", ")});`;
    return [`const ${name} = join(`, quarters.map((test) => `  ${test},`), ");"];
  };
  const sections = mechanisms.map(({ title, masks: code }, index) => {
    const fresh = Object.keys(masks).filter((name) => uses(code, name) && !declared.has(name));
    const lines = linesOf(code).map((line) =>
      line.replace("anyHighByte()", "i8x16.bitmask(v128.or(v128.or(c_0, c_1), v128.or(c_2, c_3)))"),
    );
    // A mask that only the inside of a branch needs is made there.
    const isBranch = lines[0].startsWith("if (");
    const late = fresh.filter((name) => isBranch && !uses([lines[0], rules.slice(index + 1)], name));
    const early = fresh.filter((name) => !late.includes(name));
    for (const name of early) declared.add(name);
    const inBranch = linesOf(late.map(declare)).map((line) => `  ${line}`);
    return ["", `// ${title}`, early.map(declare), lines[0], inBranch, lines.slice(1)];
  });
  return [
    "// These are loaded, since the compiler would make a literal anew for each use.",
    [...constants].map(([value, name]) => `const ${name} = ${value};`),
    loads,
    derived,
    fields.map(({ name, bits, at }) => `let ${name} = u64(load<u8>(block, ${at})) & ${2 ** bits - 1};`),
    `let ${marks.map((mark) => `${mark}: u64 = 0`).join(", ")};`,
    sections,
    "",
    fields.map(({ name, at }) => `store<u8>(out, u8(${name}), ${at});`),
    lookBack > 0 &&
      `store<u${8 * lookBack}>(out, load<u${8 * lookBack}>(block, ${stateBytes + 64 - lookBack}), ${stateBytes - lookBack});`,
    marks.map((mark, index) => `store<u64>(out, ${mark}, ${stateBytes + 8 * index});`),
  ];
}

export function givenSource(mechanisms: readonly Mechanism[]): string {
  const body = scan(mechanisms);
  return paragraphs(
    [
      "// Each set of bytes becomes a mask, in capitals, with a bit for each byte of the text. The rules then work on whole masks.",
      "// c_0 to c_3 are the quarters of the text, and c1 and c2, where present, are the same one and two bytes earlier.",
    ],
    ...helpersUsedBy(body, HELPERS),
    braced("export function run(block: usize, out: usize): void", body),
  );
}

/** Roughly how many operations the given has. It keeps draws alike, and is no cost: that would change with the rules. */
export function operationsIn(mechanisms: readonly Mechanism[]): number {
  const text = linesOf(scan(mechanisms)).join("\n");
  const count = (pattern: RegExp) => text.match(pattern)?.length ?? 0;
  return (
    count(/\b(v128|i8x16|i16x8)\.| [&|^+-] | [<>]{2} /g) +
    3 * count(/load|store|swizzle|after|latch|everyOther/g) +
    18 * count(/join\(|prefixXor|togglesInLine/g)
  );
}
