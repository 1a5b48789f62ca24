const NEWLINE = 0x0a;
const OPENING_BRACE = 0x7b;
/** Longer lines are tool output, which no adapter reads. Skipping them bounds the memory used. */
const LONGEST_LINE = 16 << 20;

/** Finds the JSON objects in a stream of lines, and skips all other lines. */
export class JsonLines {
  #parts: Buffer[] = [];
  #length = 0;

  *push(chunk: Buffer): Generator<object> {
    for (let start = 0; start < chunk.length; ) {
      const newline = chunk.indexOf(NEWLINE, start);
      const part = chunk.subarray(start, newline < 0 ? chunk.length : newline);
      this.#length += part.length;
      if (this.#length <= LONGEST_LINE) this.#parts.push(part);
      if (newline < 0) return;
      yield* this.end();
      start = newline + 1;
    }
  }

  /** Takes the last line, if it had no newline. */
  *end(): Generator<object> {
    const parts = this.#length <= LONGEST_LINE ? this.#parts : [];
    this.#parts = [];
    this.#length = 0;
    if (parts[0]?.[0] !== OPENING_BRACE) return;
    let value: object;
    try {
      value = JSON.parse(Buffer.concat(parts).toString());
    } catch {
      return;
    }
    yield value;
  }
}
