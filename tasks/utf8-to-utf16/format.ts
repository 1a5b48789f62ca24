import type { Format, Range } from "../transcode/format.js";
import { formOf } from "../transcode/sections.js";
import { unitsAndPairs } from "../transcode/targets.js";
import { taskOf } from "../transcode/task-of.js";

const TRAIL: Range = [0x80, 0xbf];

/** The Unicode Standard, section 3.9. */
const UTF8_TO_UTF16: Format = {
  about: `Convert UTF-8 to UTF-16LE, and refuse it if it is not well formed, as the Unicode Standard defines that. JavaScript,
Java, .NET and Windows hold text as UTF-16, while files and networks carry UTF-8. A byte order mark is a character like any other.`,
  sections: [
    {
      about: "accented Latin letters, Greek, Cyrillic, Hebrew and Arabic",
      forms: [{ name: "Two", ...formOf([[0xc2, 0xdf], TRAIL], true, 0x80) }],
    },
    {
      about: "the rest of the Basic Multilingual Plane, with the scripts of India and East Asia",
      forms: [{ name: "Three", ...formOf([[0xe0, 0xef], TRAIL, TRAIL], true), leastIndex: 0x800 }],
    },
    {
      about: "the other planes, with emoji",
      forms: [{ name: "Four", ...formOf([[0xf0, 0xf4], TRAIL, TRAIL, TRAIL], true), leastIndex: 0x10000 }],
    },
  ],
  holes: [
    [0xd800, 0xdfff],
    [0x110000, 0x13ffff],
  ],
  target: {
    about: "It is UTF-16LE: one unit of two bytes, or a pair of surrogates.",
    spellings: unitsAndPairs(0xd8, 0xdc, false),
  },
  classes: [
    { name: "ASCII", share: 5, weights: { direct: 100 }, stay: 0 },
    { name: "Latin", share: 4, weights: { direct: 94, Two: 5, Three: 1 }, stay: 0 },
    { name: "Cyrillic", share: 3, weights: { direct: 18, Two: 82 }, stay: 0 },
    { name: "Chinese", share: 3, weights: { direct: 8, Three: 92 }, stay: 80 },
    { name: "Korean", share: 2, weights: { direct: 27, Three: 73 }, stay: 0 },
    { name: "Vietnamese", share: 1, weights: { direct: 75, Two: 13, Three: 12 }, stay: 0 },
    { name: "chat with emoji", share: 2, weights: { direct: 95, Three: 1, Four: 4 }, stay: 30 },
  ],
};

export const member = taskOf(
  UTF8_TO_UTF16,
  "Convert UTF-8 to UTF-16LE, and refuse it if it is not well formed.",
  {
    vectors: 3,
    mostRows: 256,
  },
);
