import type { Format } from "../escape/format.js";
import { numberedByte } from "../escape/readings/numbers.js";

export const GOAL = "Decode the percent-encoding of a URL.";

const percent = numberedByte("%", { radix: 16, letters: "either" });

export const FORMAT: Format = {
  introduction:
    "A URL spells the bytes that it reserves, and all beyond ASCII, as RFC 3986 says: `%` and two hex digits. A web server undoes " +
    "that for every path and query. As in JavaScript's `decodeURIComponent`, a stray `%` is an error and `+` is only a plus, " +
    "but here the output need not be UTF-8.",
  escapes: [percent],
  replacements: [],
  forbidden: "",
  spellings: [],
  classes: [
    { name: "paths", share: 40, gap: [0, 120], burst: [1, 1], mix: [[percent, 1]] },
    { name: "queries", share: 35, gap: [0, 16], burst: [1, 2], mix: [[percent, 1]] },
    { name: "words in other scripts", share: 25, gap: [1, 4], burst: [4, 24], mix: [[percent, 1]] },
  ],
  vectors: 3,
};
