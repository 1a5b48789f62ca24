import type { Readable } from "node:stream";

/** The largest source that is graded takes 6 MiB if every byte of it is escaped. */
const MAX_LINE_MIB = 32;
const MAX_LENGTH = MAX_LINE_MIB * 2 ** 20;
const HEAD_LENGTH = 1024;
/** A request has a dozen values. Millions of them would take gigabytes to parse. */
const MAX_VALUES = 1000;

/** Of a line that is too long, `text` is only the start. */
export interface RequestLine {
  text: string;
  isTooLong: boolean;
}

/** Splits a stream into lines, in bounded memory however long they are. */
export async function* requestLines(input: Readable): AsyncGenerator<RequestLine> {
  let line = { text: "", isTooLong: false };
  for await (const chunk of input.setEncoding("utf8") as AsyncIterable<string>) {
    for (const [index, piece] of chunk.split(/[\r\n]/).entries()) {
      if (index > 0) {
        yield line;
        line = { text: "", isTooLong: false };
      }
      if (line.isTooLong) continue;
      line.text += piece;
      if (line.text.length > MAX_LENGTH) line = { text: line.text.slice(0, HEAD_LENGTH), isTooLong: true };
    }
  }
  yield line;
}

export function reasonNotToParse({ text, isTooLong }: RequestLine): string | undefined {
  if (isTooLong) return `The line is over the limit of ${MAX_LINE_MIB} MiB. A source may have 1 MiB.`;
  let [values, isInString] = [0, false];
  for (let at = 0; at < text.length && values <= MAX_VALUES; at++) {
    const char = text[at];
    if (char === "\\") at++;
    else if (char === '"') isInString = !isInString;
    else if (!isInString && (char === "[" || char === "{" || char === ",")) values++;
  }
  if (values > MAX_VALUES)
    return 'The line holds too many values. Send {"id", "task", "language", "source"}, with "source" as a string.';
}

/** The id of a line that is not parsed, if the line begins with it. */
export function leadingId(start: string): unknown {
  const [head] = /^\s*\{\s*"id"\s*:\s*(?:-?\d+|"(?:[^"\\]|\\.)*")(?=\s*,)/.exec(start) ?? [];
  try {
    return JSON.parse(`${head}}`).id;
  } catch {
    return null;
  }
}
