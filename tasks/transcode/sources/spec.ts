import { type Code, markdownTable, paragraphs } from "../../machinery/families/emit.js";
import {
  countOf,
  type Form,
  type Format,
  formsOf,
  hex,
  holesOf,
  overlap,
  type Range,
  spell,
  spellingsOf,
  tokenOf,
} from "../format.js";
import { byteFormula, indexFormula } from "./literal.js";

const digitsOf = (bytes: readonly number[]) => bytes.map((byte) => hex(byte).slice(2));
const shown = (bytes: readonly number[]) => digitsOf(bytes).join(" ");
const rangeOf = ([least, most]: Range) => digitsOf(least === most ? [least] : [least, most]).join("..");

function formRow(form: Form): string[] {
  const { name, bytes, order, base, gap, map, leastIndex } = form;
  const ranges = bytes.map(
    (range, place) =>
      rangeOf(range) + (place === order[0] && gap !== undefined ? ` but not ${shown([gap])}` : ""),
  );
  const value = map ? `MAP_${name}[index]` : base ? `${hex(base)} + index` : "index";
  const overlong = leastIndex ? `. An index below ${hex(leastIndex)} is overlong, and invalid` : "";
  return [name, ranges.join(", "), `\`${indexFormula(form)}\``, `\`${value}\`${overlong}`];
}

/** A valid token from well within the form. */
export function exampleOf(format: Format, form: Form): { token: number[]; value: number; output: number[] } {
  const least = form.leastIndex ?? 0;
  for (let index = least + Math.floor(((countOf(form) - least) * 4) / 7); ; index--) {
    const value = form.map?.[index] ?? form.base + index;
    if (!format.holes.some((hole) => overlap(hole, [value, value])))
      return { token: tokenOf(form, index), value, output: spell(format, value) };
  }
}

function source(format: Format): Code[] {
  const forms = formsOf(format);
  const holes = holesOf(format, forms).map(([least, most]) => `${hex(least)} to ${hex(most)}`);
  return [
    "### The source code",
    "A token has one of these forms. Its bytes are `b0`, `b1` and so on, and each must lie in its range, given in hex.",
    markdownTable(["Form", "Bytes", "Index", "Value"], forms.map(formRow)),
    format.sections.map(({ forms, about }) => `- ${forms.map(({ name }) => name).join(", ")}: ${about}.`),
    ...forms.map(({ name, map }) => map !== undefined && `\`MAP_${name}\` is ${map.map(hex).join(", ")}.`),
    [
      "Bytes that fit no form are invalid, and so is a token that the string's end cuts short.",
      holes.length > 0 &&
        `A token is also invalid if its value is one of ${holes.join(", ")}, ends included.`,
    ],
  ];
}

function target(format: Format): Code[] {
  const valuesFrom = (least: number) => {
    const next = format.target.spellings.find((other) => other.least > least);
    return next ? `${hex(least)} to ${hex(next.least - 1)}` : `from ${hex(least)}`;
  };
  const rows = spellingsOf(format, formsOf(format)).map(({ least, bias, bytes }) => [
    valuesFrom(least),
    `\`value${bias ? ` - ${hex(bias)}` : ""}\``,
    bytes.map((byte) => `\`${byteFormula(byte)}\``).join(", "),
  ]);
  return [
    "### The target code",
    `A token's output is its value in this code. ${format.target.about}`,
    markdownTable(["Values", "`w`", "Bytes, in order"], rows),
  ];
}

function examples(format: Format): Code[] {
  const all = formsOf(format).map((form) => ({ name: form.name, ...exampleOf(format, form) }));
  const joined = (part: "token" | "output") =>
    `\`hex:${digitsOf(all.flatMap((one) => one[part])).join("")}\``;
  return [
    "### Examples",
    markdownTable(
      ["Form", "Token", "Value", "Output"],
      all.map(({ name, token, value, output }) => [name, shown(token), hex(value), shown(output)]),
    ),
    `So ${joined("token")} gives ${joined("output")}.`,
  ];
}

function workload(format: Format): Code[] {
  const shortest = formsOf(format).some(({ leastWritten }) => leastWritten)
    ? " that are the shortest for their value"
    : "";
  const rows = format.classes.map(({ name, weights, stay }) => [
    name,
    Object.entries(weights)
      .flatMap(([form, weight]) => (weight > 0 ? `${form} ${weight} %` : []))
      .join(", "),
    `${stay} %`,
  ]);
  return [
    "### The text of the workload",
    [
      "Each string is of one class. A token keeps the form of the one before with the chance under Stay, and otherwise draws one",
      `by the class's percentages. Within a form, all valid tokens${shortest} are equally likely.`,
    ],
    markdownTable(["Class", "Forms", "Stay"], rows),
  ];
}

export function specOf(format: Format): string {
  return paragraphs(
    format.about,
    ...source(format),
    ...target(format),
    ...examples(format),
    ...workload(format),
  );
}
