import { braced, type Code, helpersUsedBy, paragraphs } from "../../machinery/families/emit.js";
import { hex, identifier, isAmong } from "../bytes.js";
import { type Format, leadsOf } from "../format.js";

const WRITING = {
  emit: `function emit(byte: i32): void {
  store<u8>(cursor++, byte);
}`,
  emitDigit: `function emitDigit(value: i32, ten: i32): void {
  emit(value < 10 ? 0x30 + value : ten + value - 10);
}`,
};

const READING = {
  putUtf8: `function putUtf8(point: i32): void {
  if (point < 0x80) put(point);
  else if (point < 0x800) {
    put(0xc0 | (point >> 6));
    put(0x80 | (point & 0x3f));
  } else {
    put(0xe0 | (point >> 12));
    put(0x80 | ((point >> 6) & 0x3f));
    put(0x80 | (point & 0x3f));
  }
}`,
  digit: `// A digit's value, or -1.
function digit(byte: i32, radix: i32, upper: bool, lower: bool): i32 {
  let value = radix;
  if (byte >= 0x30 && byte <= 0x39) value = byte - 0x30;
  if (upper && byte >= 0x41 && byte <= 0x46) value = byte - 0x41 + 10;
  if (lower && byte >= 0x61 && byte <= 0x66) value = byte - 0x61 + 10;
  return value < radix ? value : -1;
}`,
  startsWith: `// The text's first byte is its lowest.
function startsWith(at: usize, text: u64, length: i32): bool {
  for (let n = 0; n < length; n++) if (load<u8>(at + n) !== <u8>(text >> (8 * n))) return false;
  return true;
}`,
};

function readToken(format: Format): Code {
  const call = (title: string, prefix: string) =>
    `return ${identifier("read", title)}(at + ${prefix.length});`;
  const ofLead = (lead: string) => {
    const escapes = format.escapes.filter(({ prefix }) => prefix[0] === lead);
    const unmarked = escapes.find(({ prefix }) => prefix === lead);
    return braced(
      `if (byte === ${hex(lead)})`,
      escapes.map(
        ({ title, prefix }) =>
          prefix !== lead && `if (load<u8>(at + 1) === ${hex(prefix[1])}) ${call(title, prefix)}`,
      ),
      unmarked ? call(unmarked.title, lead) : "return 0;",
    );
  };
  return [
    "// Puts the bytes that the token stands for, and returns its end, or 0 if there is no token here.",
    braced(
      "function readToken(at: usize): usize",
      "const byte = <i32>load<u8>(at);",
      [...leadsOf(format)].map(ofLead),
      format.forbidden !== "" && `if (${isAmong("byte", format.forbidden)}) return 0;`,
      format.replacements.map(({ bytes, by }) =>
        braced(`if (${isAmong("byte", bytes)})`, by !== "" && `put(${hex(by)});`, "return at + 1;"),
      ),
      "put(byte);\nreturn at + 1;",
    ),
  ];
}

/** The spec, one token a step. It is both the oracle and the plain start. */
export function literalSource(format: Format, comment: string): string {
  const put = [
    "// Writes one byte of the text, in its spelling.",
    braced(
      "function put(byte: i32): void",
      format.spellings.map(({ bytes, literal }) =>
        braced(`if (${isAmong("byte", bytes)})`, literal, "return;"),
      ),
      "emit(byte);",
    ),
  ];
  const readers = format.escapes.map(({ title, literal }) =>
    braced(`function ${identifier("read", title)}(at: usize): usize`, literal),
  );
  return paragraphs(
    `// ${comment}\nlet cursor: usize = 0;`,
    ...helpersUsedBy(put, WRITING),
    put,
    ...helpersUsedBy(readers, READING),
    ...readers,
    readToken(format),
    braced(
      "export function run(window: usize, out: usize, left: u32): i32",
      "cursor = out;",
      "const end = readToken(window);",
      "if (end === 0 || end - window > left) return -1;",
      "return <i32>((end - window) | ((cursor - out) << 8));",
    ),
  );
}
