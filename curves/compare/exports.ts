import { type Cell, csvOf } from "../formats/csv.js";
import { contestantKey, contestantLabel } from "../labels.js";
import type { Estimate } from "../statistics.js";
import { byTaskTitle, cellsByTask, hasTasks, rowsByTask, taskLabelsOf } from "./by-task.js";
import type { Comparison, LaneComparison } from "./compare.js";
import type { Questions } from "./measures.js";
import { rankOf, type Table } from "./table.js";
import {
  columnsOf,
  describeDifferences,
  describeMissing,
  HOW_TO_READ,
  laneTitle,
  runsFigure,
  suiteTitle,
  warningsOf,
} from "./words.js";

type Tables = Pick<Comparison, "questions" | "lanes">;

/** A lane's tables under their titles: the mean, and then each task. */
export function titledTables(lane: LaneComparison): { title: string; table: Table }[] {
  const labels = taskLabelsOf(lane);
  return [
    ...(lane.suite ? [{ title: suiteTitle(lane), table: lane.suite }] : []),
    ...lane.tasks.map((table, index) => ({ title: labels[index], table })),
  ];
}

const bounds = (name: string) => [name, `${name}Low`, `${name}High`];
const numbers = (value?: Estimate | null): Cell[] => [
  value?.mean,
  value?.interval?.low,
  value?.interval?.high,
];

function byTaskAsCsv(lane: LaneComparison): string {
  const rows = rowsByTask(lane).map(({ row, mean, tasks }) => [
    contestantLabel(row),
    ...numbers(mean?.score),
    ...tasks.map((measures) => measures?.score?.mean),
  ]);
  return csvOf([["name", ...bounds("mean"), ...taskLabelsOf(lane)], ...rows]);
}

/**
 * One row for each contestant in each table, with every number unrounded. A CSV file holds one table, so the
 * scores by task are further columns in the rows of the mean.
 */
function asCsv({ questions: { times, targets }, lanes }: Tables): string {
  const taskColumns = [...new Set(lanes.filter((lane) => lane.suite).flatMap(taskLabelsOf))];
  const scoresByTask = (lane: LaneComparison, key: string) => {
    const labels = taskLabelsOf(lane);
    return taskColumns.map(
      (label) =>
        lane.tasks[labels.indexOf(label)]?.rows.find((row) => contestantKey(row) === key)?.measures?.score
          ?.mean,
    );
  };
  const header = [
    ...["lane", "table", "rank", "name", "agent", "model", "effort", "submitter"],
    ...["runs", "invalidRuns", "unfinishedRuns", ...bounds("score"), "tokens", "costUsd", ...bounds("final")],
    ...times.flatMap((seconds) => bounds(`at${seconds}s`)),
    ...targets.flatMap((score) => bounds(`secondsTo${score}`)),
    ...["levelledOffRuns", "cutShortRuns", "difference", ...taskColumns],
  ];
  const rows = lanes.flatMap((lane) =>
    titledTables(lane).flatMap(({ title, table }) =>
      table.rows.map((row): Cell[] => {
        const { agent, model, effort, submitter, measures } = row;
        return [
          ...[lane.lane, title, rankOf(row, table), contestantLabel(row), agent, model, effort, submitter],
          ...[measures?.runs, row.invalidRuns, row.unfinishedRuns, ...numbers(measures?.score)],
          ...[measures?.tokens, measures?.costUsd, ...numbers(measures?.final)],
          ...times.flatMap((_, i) => numbers(measures?.at[i].score)),
          ...targets.flatMap((_, i) => numbers(measures?.reach[i].seconds)),
          ...[measures?.levelledOffRuns, measures?.cutShortRuns],
          measures ? describeDifferences(row, table) : describeMissing(row, table),
          ...(table === lane.suite ? scoresByTask(lane, contestantKey(row)) : taskColumns.map(() => null)),
        ];
      }),
    ),
  );
  return csvOf([header, ...rows]);
}

/** A header and rows. All columns but the second and the last hold numbers. */
function cellsOf(table: Table, questions: Questions): string[][] {
  const columns = columnsOf(questions, table);
  const rows = table.rows.map((row) => {
    const { measures } = row;
    return [
      String(rankOf(row, table) ?? ""),
      contestantLabel(row),
      runsFigure(row).join(" ").trim(),
      ...columns.map(({ figure }) => (measures ? figure(measures).join(" ").trim() : "")),
      measures ? describeDifferences(row, table) : describeMissing(row, table),
    ];
  });
  return [["#", "Model and agent", "Runs", ...columns.map(({ title }) => title), "Difference"], ...rows];
}

const isText = (column: number, { length }: readonly string[]): boolean =>
  column === 1 || column === length - 1;

const forMarkdown = (text: string) => text.replace(/[\\`*_[\]<>|&~$]|:(?=\/\/)/g, "\\$&");

function markdownTable(title: string, cells: string[][], isLeft: typeof isText): string {
  const [header, ...rows] = cells.map((row) => row.map(forMarkdown));
  const rule = header.map((_, column) => (isLeft(column, header) ? "---" : "--:"));
  const lines = [header, rule, ...rows].map((row) => `| ${row.join(" | ")} |\n`);
  return `### ${forMarkdown(title)}\n\n${lines.join("")}`;
}

function byTaskAsMarkdown(lane: LaneComparison, questions: Questions): string {
  return markdownTable(byTaskTitle(lane, questions), cellsByTask(lane), (column) => column === 0);
}

function asMarkdown({ questions, lanes }: Tables): string {
  const blocks = lanes.flatMap((lane) => [
    `## ${forMarkdown(laneTitle(lane))}\n`,
    ...warningsOf(lane).map((warning) => `> ${forMarkdown(warning)}\n`),
    ...(hasTasks(lane) ? [byTaskAsMarkdown(lane, questions)] : []),
    ...titledTables(lane).map(({ title, table }) => markdownTable(title, cellsOf(table, questions), isText)),
  ]);
  return `${[...blocks, HOW_TO_READ].join("\n")}\n`;
}

const LATEX_WORDS: Record<string, string> = {
  "\\": "\\textbackslash{}",
  "~": "\\textasciitilde{}",
  "^": "\\textasciicircum{}",
  "<": "\\textless{}",
  ">": "\\textgreater{}",
  "|": "\\textbar{}",
  "·": "\\textperiodcentered{}",
  "±": "$\\pm$",
};

const forLatex = (text: string) =>
  text.replace(/[\\~^<>|·±&%$#_{}]/g, (char) => LATEX_WORDS[char] ?? `\\${char}`).replace(/-(?=-)/g, "-{}");

/** A plain `tabular`, which needs no package, and says in its first rows what it is of. `cells` are LaTeX. */
function tabular(titles: string[], columns: string, cells: string[][]): string {
  const [header, ...rows] = cells.map((row) => `${row.join(" & ")} \\\\`);
  return [
    `\\begin{tabular}{${columns}}`,
    ...titles.map((title) => `\\multicolumn{${cells[0].length}}{l}{${forLatex(title)}} \\\\`),
    ...["\\hline", header, "\\hline", ...rows, "\\hline", "\\end{tabular}\n"],
  ].join("\n");
}

const TASKS_ACROSS_A_PAGE = 8;

/** To fit a page, the type is small, names wrap, and further tasks go on in another table. */
function byTaskAsLatex(lane: LaneComparison, questions: Questions): string {
  const stacked = (label: string) =>
    `\\shortstack[r]{${label
      .split(/(?<=-)|(?=@)/)
      .map((part) => `{${forLatex(part)}}`)
      .join("\\\\")}}`;
  const titles = [laneTitle(lane), byTaskTitle(lane, questions)];
  const all = cellsByTask(lane);
  return Array.from({ length: Math.ceil(lane.tasks.length / TASKS_ACROSS_A_PAGE) }, (_, part) => {
    const cells = all.map(([name, mean, ...tasks], index) => [
      `\\raggedright ${forLatex(name)}`,
      forLatex(mean),
      ...tasks
        .slice(part * TASKS_ACROSS_A_PAGE, (part + 1) * TASKS_ACROSS_A_PAGE)
        .map(index === 0 ? stacked : forLatex),
    ]);
    const columns = `p{8em}${"r".repeat(cells[0].length - 1)}`;
    return `{\\footnotesize\\setlength{\\tabcolsep}{2pt}%\n${tabular(titles, columns, cells)}}\n`;
  }).join("\n");
}

function asLatex({ questions, lanes }: Tables): string {
  const tables = lanes.flatMap((lane) => [
    ...warningsOf(lane).map((warning) => `% ${forLatex(warning)}\n`),
    ...(hasTasks(lane) ? [byTaskAsLatex(lane, questions)] : []),
    ...titledTables(lane).map(({ title, table }) => {
      const cells = cellsOf(table, questions).map((row) => row.map(forLatex));
      const columns = cells[0].map((_, column) => (isText(column, cells[0]) ? "l" : "r"));
      return tabular([`${title} (${laneTitle(lane)})`], columns.join(""), cells);
    }),
  ]);
  return `${[...tables, `% ${forLatex(HOW_TO_READ)}`].join("\n")}\n`;
}

/** `write` gives every table, and `writeByTask` only that of a lane's models and tasks. */
export const TABLE_FORMATS = {
  csv: { name: "CSV", extension: "csv", write: asCsv, writeByTask: byTaskAsCsv },
  markdown: { name: "Markdown", extension: "md", write: asMarkdown, writeByTask: byTaskAsMarkdown },
  latex: { name: "LaTeX", extension: "tex", write: asLatex, writeByTask: byTaskAsLatex },
};
