import { sum } from "../../machinery/families/drawing.js";
import { braced, type Code, helpersUsedBy, paragraphs } from "../../machinery/families/emit.js";
import { hex, identifier, quoted, span, without } from "../bytes.js";
import { type Format, type Mechanism, reservedOf, spelledOf, type WorkloadClass } from "../format.js";

const HELPERS = {
  emit: "function emit(byte: i32): void {\n  store<u8>(cursor++, byte);\n}",
  below: "function below(limit: i32): i32 {\n  return random() % <u32>limit;\n}",
  between: "function between(least: i32, most: i32): i32 {\n  return least + below(most - least + 1);\n}",
  skewed: `// Small numbers are the likeliest.
function skewed(limit: i32): i32 {
  return below(1 + below(limit));
}`,
  any: "function any(bytes: string): i32 {\n  return bytes.charCodeAt(below(bytes.length));\n}",
  early: "function early(bytes: string): i32 {\n  return bytes.charCodeAt(skewed(bytes.length));\n}",
  emitNumber: `function emitNumber(value: i32, least: i32, digits: string): void {
  if (value >= digits.length || least > 1) emitNumber(value / digits.length, least - 1, digits);
  emit(digits.charCodeAt(value % digits.length));
}`,
};

const COMMON_TEXT = "e taoinsrhldcumfpgwybvk";

const writerOf = (mechanism: Mechanism) => identifier("write", mechanism.title);

function sampleOf(format: Format, mechanism: Mechanism): Code {
  if ("prefix" in mechanism)
    return [[...mechanism.prefix].map((byte) => `emit(${hex(byte)});`), mechanism.sample];
  const bytes = "by" in mechanism ? mechanism.bytes : without(mechanism.bytes, reservedOf(format));
  return `emit(${bytes.length > 16 ? "any" : "early"}(${quoted(bytes)}));`;
}

function turnOf({ name, gap, burst, mix }: WorkloadClass, index: number): Code {
  const weights = mix.map(([, weight]) => weight);
  return braced(
    `if (classIndex === ${index})`,
    `// ${name}`,
    `writeText(between(${gap.join(", ")}));`,
    `const choice = below(${sum(weights)});`,
    braced(
      `for (let n = between(${burst.join(", ")}); n > 0; n--)`,
      mix.map(
        ([mechanism], n) =>
          `${n ? "else " : ""}if (choice < ${sum(weights.slice(0, n + 1))}) ${writerOf(mechanism)}();`,
      ),
    ),
  );
}

export function workloadSource(format: Format): string {
  const plain = (bytes: string) => quoted(without(bytes, reservedOf(format) + spelledOf(format)));
  const mechanisms = new Set(format.classes.flatMap(({ mix }) => mix.map(([mechanism]) => mechanism)));
  const functions = [
    braced(
      "function writeText(length: i32): void",
      `const common = ${plain(COMMON_TEXT)};`,
      `const rare = ${plain(`${span(0x21, 0x7e)}\x80\x99\xa4\xa9\xbc\xc3\xd0\xe2`)};`,
      "for (; length > 0; length--) emit(below(6) ? early(common) : any(rare));",
    ),
    ...[...mechanisms].map((one) => braced(`function ${writerOf(one)}(): void`, sampleOf(format, one))),
    braced(
      "export function draw(classIndex: i32, at: usize, length: i32): void",
      braced("for (cursor = at; cursor < at + length; )", format.classes.map(turnOf)),
    ),
  ];
  return paragraphs(
    "// In each class, stretches of plain text and bursts of one kind of token take turns.",
    "declare function random(): u32;\n\nlet cursor: usize = 0;",
    ...helpersUsedBy(functions, HELPERS),
    ...functions,
  );
}
