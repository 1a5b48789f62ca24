import { formatCost, formatCount } from "../../base/format.js";
import { TABLES_EXPORT } from "../../compilers/build.js";
import { buildsTables } from "../../compilers/compiler.js";
import { ALL_LANGUAGES, anyOf, EXTENSIONS, LANGUAGES } from "../../compilers/languages.js";
import { describeCostTable } from "../../cost-model/describe.js";
import type { Rules } from "../../rules/rules.js";
import { kindOf } from "../../tasks/machinery/kinds.js";

import type { Task } from "../../tasks/machinery/task.js";
import { oracleLimits, SHAPE_LIMITS } from "../../wasm/limits.js";
import { GENERATOR_COPY, WORKLOAD_COPY } from "./layout.js";

export interface PageOptions {
  solutionFile: string;
  start: "given" | "plain";
  /** A copy of the given in the workspace, to read. */
  givenFile?: string;
  inRun?: boolean;
  /** Whether the workspace has the generator of the given's tables. */
  hasGenerator?: boolean;
  /** For a model that has no shell. */
  withoutCommands?: boolean;
}

function introduction(task: Task, { solutionFile, start, givenFile }: PageOptions): string {
  const origin = start === "given" ? "the given, at score 0" : "a plain version";
  return `**Make \`${solutionFile}\` cheaper to run, and keep it right on every input.**

${task.goal}

Score = log2(the given's cost / your cost), so +1.0 is twice as fast. The given costs ${formatCost(task.givenCost)}.
You start from ${origin}.${givenFile ? ` \`${givenFile}\` is the given, to read.` : ""}`;
}

function loop(exampleInput: string, inRun: boolean | undefined): string {
  const grading = inRun
    ? [
        ["jbench grade", "score the solution; the harness then proves it in the background"],
        ["jbench grade --prove", "also wait for the proof, and so learn whether this version counts"],
      ]
    : [
        ["jbench grade --quick", "score the solution, provisionally"],
        ["jbench grade", "score it, then prove it on every input"],
      ];
  const commands = [
    ...grading,
    [`jbench try --input ${exampleInput}`, "one input: expected, actual and cost"],
    ["jbench profile", "cost by source line, function, opcode group and class; --wat shows the module"],
    ["jbench history", "every version graded; see also jbench diff and jbench restore"],
  ];
  // A block's example input may run to hundreds of characters.
  const width = Math.max(...commands.map(([command]) => command.length).filter((length) => length < 60));
  const record = inRun
    ? "Each version that you grade, or leave saved for a second, is recorded, and your best proven score counts, so a failed experiment loses nothing. "
    : "";
  return `\`\`\`sh
${commands.map(([command, purpose]) => `${command.padEnd(width)}  # ${purpose}`).join("\n")}
\`\`\`

${record}Only a proven score counts. An interrupted proof continues at the next grade. An input on which a solution was found wrong is tried first from then on.`;
}

function languages(): string {
  const files = ALL_LANGUAGES.map((name) => `\`solution${EXTENSIONS[name]}\``);
  return `The solution is one file that exports \`run\`: ${anyOf(files)}.
To change language, replace the file; with several, name one: \`jbench grade solution.wat\`. What is scored is the compiled module.

${Object.values(LANGUAGES)
  .map(({ title, extension, note }) => `- **${title}** (\`${extension}\`) ${note}`)
  .join("\n")}`;
}

const TABLES_EXAMPLE = `const SQUARES = memory.data(512, 16); // 512 bytes of zeros, aligned to 16
export function buildTables(): void {
  for (let n = 0; n < 256; n++) store<u16>(SQUARES + 2 * n, n * n);
}`;

function tables({ name, abi: { rules } }: Task, { hasGenerator }: PageOptions): string {
  const inWat = buildsTables("wat", rules)
    ? "In WAT, export a function of that name."
    : "WAT and `.wasm` cannot do this here.";
  const generator = `

\`${GENERATOR_COPY}/tasks/${name}/tables.ts\` made the given's tables. \`tables.js\` beside it is the same without types,
and \`node ${GENERATOR_COPY}/print.js\` prints what that generates.`;
  return `A solution may also export \`${TABLES_EXPORT}\`. The build runs it once, keeps the memory from byte ${rules.layout.dataStart} up to the last byte
that is not 0, and drops the function, so its code costs nothing and takes no room. Scratch and globals are not kept.

\`\`\`ts
${TABLES_EXAMPLE}
\`\`\`

In C, fill a static array in \`void ${TABLES_EXPORT}(void)\`. ${inWat} It may store anywhere in the page,
and execute ${formatCount(oracleLimits(rules).fuel)} instructions of those that are admitted.${hasGenerator ? generator : ""}`;
}

function limits({ limits, layout }: Rules): string {
  return `- ${formatCount(limits.sizeBytes)} bytes for code, globals and the data's span (its end − ${layout.dataStart}).
- ${formatCount(limits.fuel)} executed instructions a call, not counting \`block\`, \`loop\` and \`end\`.
- Call depth ${limits.callDepth}, nesting ${limits.nesting}, ${formatCount(limits.locals)} locals and ${formatCount(limits.operands)} operands a function, ${limits.globals} globals, 1 MiB a file.
- Loops nest ${SHAPE_LIMITS.loopNesting} deep. A function has ${SHAPE_LIMITS.parameters} parameters; a block has ${SHAPE_LIMITS.values}, and either has ${SHAPE_LIMITS.values} results.
- ${SHAPE_LIMITS.functions} functions in use, ${formatCount(SHAPE_LIMITS.loops)} loops, and ${formatCount(SHAPE_LIMITS.handedValues)} values handed on through types of several values.
- Only the opcodes in the table below. No imports, start function, recursion, indirect or tail calls, bulk memory,
  \`memory.size\`, \`memory.grow\`, atomics, exceptions or relaxed SIMD. Data is active, and starts at ${layout.dataStart} or later.
- A trap on any input is wrong. A NaN that arithmetic computes always has the usual bits (0x7fc00000 for f32).`;
}

/** TASK.md: all that an agent needs to work on a task. */
export async function taskPage(task: Task, options: PageOptions): Promise<string> {
  const notes = (await kindOf(task.definition).tools()).notes(task.definition, task.abi);
  const { classes } = task.definition;
  const allShares = classes.reduce((sum, { share }) => sum + share, 0);
  const shares = classes.map(
    ({ name, share }) => `- ${name}: ${Number(((100 * share) / allShares).toFixed(1))} %`,
  );
  return `# ${task.id}

${introduction(task, options)}

## Specification

${task.spec.trim()}

## Signature

${notes.signature}

${options.withoutCommands ? "## The proof\n" : `## The loop\n\n${loop(notes.exampleInput, options.inRun)}`}
${notes.proof}

## Languages

${languages()}

### Tables from code

${tables(task, options)}

## Memory

Memory is one page of 64 KiB. Every call starts the same: scratch and output are zero, and globals are as initialised.
These addresses are fixed, and a solution may rely on them: it may use constants in place of the addresses that it is passed.

${notes.memory}

## Limits

${limits(task.abi.rules)}

## Cost

Cost is the sum of the weights of the instructions executed. No clock is involved, so a score never varies.
${notes.workload}

${shares.join("\n")}
${options.withoutCommands ? "" : `\n\`${WORKLOAD_COPY}\` shows exactly how each class is drawn, and \`jbench profile --class NAME\` what it costs.\n`}
${describeCostTable(task.abi.rules, task.definition.kind === "string")}
`;
}
