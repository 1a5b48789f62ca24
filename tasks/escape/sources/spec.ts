import { type Code, markdownTable, paragraphs } from "../../machinery/families/emit.js";
import { shown, shownSet, without } from "../bytes.js";
import { type Format, leadsOf, reservedOf, written } from "../format.js";

const inHex = (bytes: string) => `\`hex:${Buffer.from(bytes, "latin1").toString("hex")}\``;

function section(title: string, prose: Code): Code {
  return [`**${title[0].toUpperCase()}${title.slice(1)}.**\n`, prose];
}

function reading(format: Format): Code[] {
  const { escapes, replacements, forbidden } = format;
  if (reservedOf(format) === "") return ["Each byte of the input is a token, and every string is valid."];
  return [
    "### Reading",
    "The input is a sequence of tokens. A byte is a token that stands for itself, except as follows. Text need not be valid UTF-8.",
    escapes.length > 0 &&
      `A **lead** (${shownSet(leadsOf(format))}) must begin one of the escapes below, whole, or the string is invalid. What an escape ` +
        "stands for is never read again.",
    forbidden !== "" && `Outside an escape, these bytes make the string invalid: ${shownSet(forbidden)}.`,
    ...escapes.map(({ title, prose }) => section(title, prose)),
    ...replacements.map(({ title, bytes, by }) =>
      section(
        title,
        `Outside an escape, each of these stands for ${by ? shown(by) : "nothing"}: ${shownSet(bytes)}.`,
      ),
    ),
  ];
}

function writing({ spellings }: Format): Code[] {
  if (spellings.length === 0) return ["The output is the bytes that the tokens stand for."];
  return [
    "### Writing",
    "Every byte that a token stands for is written as it is, unless it has a spelling below. It makes no difference what kind of " +
      "token it came from. A spelling is never spelled again.",
    ...spellings.map(({ title, prose }) => section(title, prose)),
  ];
}

function examples(format: Format): Code[] {
  const rows = [
    ...format.escapes.map(({ example }) => example),
    ...format.replacements.map(({ bytes, by }) => ({ token: bytes[0], bytes: by })),
    ...format.spellings.map(({ bytes }) => {
      const [byte] = without(bytes, reservedOf(format));
      return { token: byte, bytes: byte };
    }),
  ].map(({ token, bytes }) => [`a${token}z`, written(format, `a${bytes}z`)]);
  const [lead] = leadsOf(format);
  return [
    "### Examples",
    markdownTable(
      ["Input", "Output", "Input in hex", "Output in hex"],
      [
        ...rows.map((row) => [...row.map(shown), ...row.map(inHex)]),
        ...(lead ? [[shown(`a${lead}`), "invalid", inHex(`a${lead}`), "`invalid`"]] : []),
      ],
    ),
  ];
}

export function specOf(format: Format): string {
  return paragraphs(format.introduction, ...reading(format), ...writing(format), ...examples(format));
}
