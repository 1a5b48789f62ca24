import { bytesOf, DIGITS, type Format, LETTERS, type Mechanism, PHRASE } from "../scanner/format.js";
import { quoted, regions } from "../scanner/mechanisms/regions.js";

export const GOAL = "Find where the fields of CSV end, in 64 bytes of text, with a state that carries over.";

const fields: Mechanism = {
  title: "Fields",
  prose:
    "A comma or line feed outside a string ends a field. A doubled quote closes a string and opens one, so it needs no rule.",
  sets: { SEPARATOR: bytesOf(",\n") },
  state: {},
  marks: ["ends"],
  step: "if (is(SEPARATOR)) if (!region) mark(ends);",
  masks: "ends |= SEPARATOR & ~inside;",
  samples: [],
};

const BARE = [`${DIGITS},`, `${DIGITS}.${DIGITS},`, `${LETTERS},`, `${PHRASE},`, ",", `${DIGITS}\n`];
const QUOTED = [
  `"${PHRASE}",`,
  `"${LETTERS}, ${PHRASE}",`,
  `"${PHRASE} ""${LETTERS}""",`,
  `"${PHRASE}\n${PHRASE}"\n`,
];

export const CSV_SYNTAX: Format = {
  introduction: `This is the first stage of a fast CSV reader, as in simdcsv. It turns 64 bytes at a time into bit masks, so that the
reader visits only the ends of fields. One bit of state carries over from one block to the next.`,
  mechanisms: [regions([quoted("QUOTE", '"', false)]), fields],
  classes: [
    { name: "bare fields", share: 1, samples: BARE },
    { name: "some quoted", share: 1, samples: [...BARE, ...QUOTED] },
  ],
  example: 'id,name,note\n7,"Doe, Jo","said ""hi"""\n8,,"two\nlines"\n9,x,"open',
};
