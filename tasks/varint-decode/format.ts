import { times } from "../machinery/families/drawing.js";
import type { Form, Format, Range } from "../transcode/format.js";
import { formOf } from "../transcode/sections.js";
import { fields } from "../transcode/targets.js";
import { taskOf } from "../transcode/task-of.js";

function varint(name: string, length: number): Form {
  const last: Range = [0, length === 5 ? 0x0f : 0x7f];
  const bytes = [...times(length - 1, (): Range => [0x80, 0xff]), last];
  return { name, ...formOf(bytes, false), leastWritten: 2 ** (7 * (length - 1)) };
}

const VARINTS: Format = {
  about: `Decode unsigned LEB128, the varint of Protocol Buffers, WebAssembly and search indexes, into 32-bit integers. Each byte holds
seven bits, the lowest first, and its top bit says that another follows. As in WebAssembly, a number may be padded with zeros, but has
at most five bytes and must fit in 32 bits.`,
  sections: [
    {
      about: "numbers of two to five bytes",
      forms: ["Two", "Three", "Four", "Five"].map((name, n) => varint(name, n + 2)),
      lengthBy: "continuation",
    },
  ],
  holes: [],
  target: {
    about: "It is a little-endian integer of four bytes.",
    spellings: [
      {
        least: 0,
        bias: 0,
        bytes: fields(
          times(4, () => [0, 8] as const),
          false,
        ),
      },
    ],
  },
  classes: [
    { name: "gaps of a common word", share: 4, weights: { direct: 97, Two: 3 }, stay: 0 },
    { name: "gaps of a usual word", share: 5, weights: { direct: 55, Two: 44, Three: 1 }, stay: 0 },
    { name: "gaps of a rare word", share: 4, weights: { direct: 15, Two: 60, Three: 25 }, stay: 0 },
    { name: "identifiers", share: 2, weights: { Three: 20, Four: 80 }, stay: 0 },
    {
      name: "fields of messages",
      share: 3,
      weights: { direct: 60, Two: 20, Three: 10, Four: 6, Five: 4 },
      stay: 0,
    },
  ],
};

export const member = taskOf(
  VARINTS,
  "Decode unsigned LEB128 into 32-bit integers, and refuse it if it is malformed.",
  {
    vectors: 4,
    mostRows: 256,
    byKey: true,
  },
);
