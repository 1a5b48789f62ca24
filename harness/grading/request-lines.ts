import type { Readable } from "node:stream";

/** The largest source that is graded takes 6 MiB if every byte of it is escaped. */
export const MAX_LINE_MIB = 32;
const MAX_LENGTH = MAX_LINE_MIB * 2 ** 20;
const HEAD_LENGTH = 1024;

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
