import { decodeText } from "../../compilers/source.js";

/** Successive sources share most of their lines, so a page stores each distinct line once. */
export class LinePool {
  // Lines are held with a character for each byte, so that only the distinct ones need decoding.
  readonly #lines: string[] = [];
  readonly #indices = new Map<string, number>();
  /** The lines of the source before, and for each line where it last stood in a source. */
  #before: number[] = [];
  readonly #places: number[] = [];

  /** Gives the source as pairs of a first index and a count of lines. */
  add(source: Uint8Array): number[] {
    const bytes = Buffer.from(source.buffer, source.byteOffset, source.length);
    const isPlainUtf8 = bytes[0] < 0x80 && !bytes.includes(0) && !bytes.includes("\r");
    const text = (isPlainUtf8 ? bytes : Buffer.from(decodeText(bytes))).toString("latin1");
    const spans: number[] = [];
    const indices: number[] = [];
    let place = 0;
    for (let start = 0; start < text.length; place++) {
      const newline = text.indexOf("\n", start);
      const end = newline < 0 ? text.length : newline;
      const line = text.slice(start, end);
      // Most lines come as they did in the source before, and comparing is cheaper than looking up.
      let index = this.#before[place] ?? 0;
      if (line !== this.#lines[index]) {
        index = this.#indexOf(line);
        place = this.#places[index] ?? place;
      }
      if (index - 1 === indices.at(-1)) spans[spans.length - 1] += 1;
      else spans.push(index, 1);
      this.#places[index] = indices.push(index) - 1;
      start = end + 1;
    }
    this.#before = indices;
    return spans;
  }

  lines(): string[] {
    return this.#lines.map((line) => Buffer.from(line, "latin1").toString());
  }

  #indexOf(line: string): number {
    const known = this.#indices.get(line);
    if (known !== undefined) return known;
    this.#indices.set(line, this.#lines.length);
    return this.#lines.push(line) - 1;
  }
}
