import { times } from "../../machinery/families/drawing.js";
import { bytesOf, DIGITS, LETTERS, type Mechanism, PHRASE } from "../format.js";
import { type Context, LINE_FEED, markOutside, outside, shown } from "./palette.js";

export function nesting({ drawing, palette }: Context): Mechanism {
  const brackets = times(drawing.between(1, 2), () => palette.take("{}", "()", "[]", "<>"));
  const level = drawing.between(0, 2);
  const [open, close] = brackets[0];
  return {
    title: "Nesting",
    prose: `Templates are expanded first, so their brackets count anywhere. The depth is kept modulo 4, and bytes at ${["any depth but 0", "depth 1", "depths 2 and 3"][level]} are marked.`,
    sets: {
      OPEN: brackets.flatMap((pair) => bytesOf(pair[0])),
      CLOSE: brackets.flatMap((pair) => bytesOf(pair[1])),
    },
    state: { depth: 2 },
    marks: ["nested"],
    step: [
      "if (is(OPEN)) depth = (depth + 1) & 3;",
      "else if (is(CLOSE)) depth = (depth - 1) & 3;",
      `if (${["depth", "depth == 1", "depth >= 2"][level]}) mark(nested);`,
    ],
    masks: [
      "const ones = prefixXor((OPEN | CLOSE) ^ (depth & 1));",
      "const twos = prefixXor(((OPEN & ~ones) | (CLOSE & ones)) ^ (depth >> 1));",
      `nested |= ${["ones | twos", "ones & ~twos", "twos"][level]};`,
      "depth = (ones >> 63) | ((twos >> 63) << 1);",
    ],
    samples: [
      ...brackets.map((pair) => `${pair[0]}${PHRASE}${pair[1]} `),
      `${open}${LETTERS} ${open}${LETTERS}${close} ${DIGITS}${close} `,
    ],
  };
}

export function columns({ drawing, palette }: Context): Mechanism {
  const separator = drawing.coin() ? "\t" : palette.take("|", ",", ":");
  const wanted = drawing.between(1, 3);
  const count = wanted + drawing.between(0, 1);
  const which = count > wanted ? `Column ${wanted} is` : `The columns from ${wanted} on are`;
  return {
    title: "Columns",
    prose: `A separator, anywhere, is the first byte of its line's next column. ${which} marked, counting from 0. \`passed\` has a bit for each separator.`,
    sets: { SEPARATOR: bytesOf(separator), ...LINE_FEED },
    state: { passed: count },
    marks: ["column"],
    step: [
      `if (is(SEPARATOR)) passed = (passed | (passed << 1) | 1) & ${2 ** count - 1};`,
      "else if (is(LF)) passed = 0;",
      `if (${count > wanted ? `passed >> ${wanted - 1} == 1` : `passed >> ${wanted - 1}`}) mark(column);`,
    ],
    masks: [
      times(count, (n) => [
        `const had${n} = (passed >> ${n}) & 1;`,
        `const past${n} = latch(SEPARATOR${n > 0 ? ` & after(past${n - 1}, had${n - 1})` : ""}, LF, had${n});`,
      ]),
      `column |= past${wanted - 1}${count > wanted ? ` & ~past${wanted}` : ""};`,
      `passed = ${times(count, (n) => `((past${n} >> 63) << ${n})`).join(" | ")};`,
    ],
    samples: [`${LETTERS}${separator}`, `${DIGITS}${separator}${LETTERS}${separator}`],
  };
}

export function directives(context: Context): Mechanism {
  const { drawing, palette, blanks, hasEscapes } = context;
  const starts = times(drawing.between(1, 2), () => palette.take("#", "@", "!", "%", "*")).join("");
  const continues = hasEscapes && drawing.coin();
  const wholeLine = drawing.coin();
  return {
    title: "Directives",
    prose: `A directive starts a line, after any blanks. ${wholeLine ? "It is marked to the end of the line" : "Its first byte is marked"}.${continues ? " An escaped line feed continues the line." : ""}`,
    sets: { BLANK: blanks, DIRECTIVE: bytesOf(starts), ...LINE_FEED },
    state: { begun: 1, ...(wholeLine && { inDirective: 1 }) },
    marks: ["directives"],
    step: [
      `if (is(LF)${continues ? " && !escaped" : ""}) { begun = 0;${wholeLine ? " inDirective = 0;" : ""} }`,
      `else if (!begun && !is(BLANK)) { begun = 1; if (is(DIRECTIVE)) ${wholeLine ? "inDirective = 1;" : markOutside(context, "directives")} }`,
      wholeLine && "if (inDirective) mark(directives);",
    ],
    masks: [
      `const lineEnds = LF${continues ? " & ~escaped" : ""};`,
      "const pastIndent = latch(~(BLANK | lineEnds), lineEnds, begun);",
      "const heads = DIRECTIVE & ~after(pastIndent, begun);",
      "begun = pastIndent >> 63;",
      wholeLine
        ? ["directives |= latch(heads, lineEnds, inDirective);", "inDirective = directives >> 63;"]
        : `directives |= ${outside(context, "heads")};`,
    ],
    samples: [...starts].flatMap((start) => [`\n${start}${PHRASE}\n`, `\n  ${start}${LETTERS} `]),
  };
}

export function emphasis({ drawing, palette }: Context): Mechanism {
  const marker = palette.take("*", "~", "`", "^");
  const stops = drawing.oneOf(["\n", "\n\r", "\n\r\f"]);
  const mustClose = drawing.coin();
  return {
    title: "Emphasis",
    prose: `${shown(marker)} turns emphasis on and off, anywhere. A line break turns it off${mustClose ? ", and is an error if it was on" : ""}.`,
    sets: { STRESS: bytesOf(marker), BREAK: bytesOf(stops) },
    state: { stressed: 1 },
    marks: ["emphasis", ...(mustClose ? ["errors"] : [])],
    step: [
      "if (is(STRESS)) stressed ^= 1;",
      `else if (is(BREAK)) { ${mustClose ? "if (stressed) mark(errors); " : ""}stressed = 0; }`,
      "if (stressed) mark(emphasis);",
    ],
    masks: [
      "emphasis |= togglesInLine(STRESS, BREAK, stressed);",
      mustClose && "errors |= BREAK & after(emphasis, stressed);",
      "stressed = emphasis >> 63;",
    ],
    samples: [`${marker}${LETTERS}${marker} `, `${marker}${PHRASE}${marker} `, `${marker}${PHRASE}\n`],
  };
}

export function statements(context: Context): Mechanism {
  const { drawing, palette, blanks } = context;
  const carriers = palette.some(drawing.between(3, 7));
  return {
    title: "Ends of statements",
    prose:
      "A line feed ends a statement, unless its line is blank, or the last byte that is not carries it on.",
    sets: { BLANK: blanks, CARRIER: bytesOf(carriers), ...LINE_FEED },
    state: { complete: 1 },
    marks: ["ends"],
    step: [
      `if (is(LF)) { if (complete) ${markOutside(context, "ends")} complete = 0; }`,
      "else if (!is(BLANK)) complete = is(CARRIER) ? 0 : 1;",
    ],
    masks: [
      "const completed = latch(~(BLANK | CARRIER | LF), CARRIER | LF, complete);",
      `ends |= ${outside(context, "LF & after(completed, complete)")};`,
      "complete = completed >> 63;",
    ],
    samples: [`${LETTERS}${carriers[0]}\n`, `${LETTERS} ${carriers[1]} \n`, `${DIGITS} \n`, "\n\n"],
  };
}
