import { CONTROLS, without } from "../escape/bytes.js";
import type { Format } from "../escape/format.js";
import { listed, numbered } from "../escape/spellings.js";

export const GOAL = "Escape text for a JSON string.";

const letters = listed("letter spellings", [
  ['"', '\\"'],
  ["\n", "\\n"],
  ["\\", "\\\\"],
  ["\t", "\\t"],
  ["\r", "\\r"],
  ["\f", "\\f"],
  ["\b", "\\b"],
]);
const controls = numbered(without(CONTROLS, letters.bytes), "\\u00", { radix: 16, letters: "lower" });

export const FORMAT: Format = {
  introduction:
    "A JSON string cannot hold a quote, a backslash or a control byte as it is, so every JSON writer passes its strings through this " +
    "function. The output is that of JavaScript's `JSON.stringify`, without the quotes around it. Bytes from 0x7f up are " +
    "copied, and UTF-8 is not checked.",
  escapes: [],
  replacements: [],
  forbidden: "",
  spellings: [letters, controls],
  classes: [
    { name: "prose", share: 45, gap: [0, 240], burst: [1, 1], mix: [[letters, 1]] },
    {
      name: "source code and logs",
      share: 25,
      gap: [0, 50],
      burst: [1, 2],
      mix: [
        [letters, 15],
        [controls, 1],
      ],
    },
    { name: "JSON within JSON", share: 25, gap: [0, 12], burst: [1, 1], mix: [[letters, 1]] },
    {
      name: "binary data",
      share: 5,
      gap: [1, 6],
      burst: [1, 8],
      mix: [
        [controls, 5],
        [letters, 1],
      ],
    },
  ],
  vectors: 3,
};
