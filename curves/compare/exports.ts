import { type Cell, csvOf } from "../formats/csv.js";
import { contestantLabel, taskLabel } from "../labels.js";
import type { Estimate } from "../statistics.js";
import type { Comparison, LaneComparison } from "./compare.js";
import type { Questions } from "./measures.js";
import type { Table } from "./table.js";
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
  const tasks = lane.tasks.flatMap((table) => table.tasks);
  return [
    ...(lane.suite ? [{ title: suiteTitle(lane), table: lane.suite }] : []),
    ...lane.tasks.map((table) => ({ title: taskLabel(table.tasks[0], tasks), table })),
  ];
}

/** One row for each contestant in each table, with every number unrounded. */
function asCsv({ questions: { times, targets }, lanes }: Tables): string {
  const bounds = (name: string) => [name, `${name}Low`, `${name}High`];
  const numbers = (value?: Estimate | null): Cell[] => [
    value?.mean,
    value?.interval?.low,
    value?.interval?.high,
  ];
  const header = [
    ...["lane", "table", "rank", "name", "agent", "model", "effort", "submitter"],
    ...["runs", "invalidRuns", "unfinishedRuns", ...bounds("score"), "tokens", "costUsd", ...bounds("final")],
    ...times.flatMap((seconds) => bounds(`at${seconds}s`)),
    ...targets.flatMap((score) => bounds(`secondsTo${score}`)),
    ...["levelledOffRuns", "cutShortRuns", "difference"],
  ];
  const rows = lanes.flatMap((lane) =>
    titledTables(lane).flatMap(({ title, table }) =>
      table.rows.map((row, index): Cell[] => {
        const { agent, model, effort, submitter, measures } = row;
        return [
          ...[
            lane.lane,
            title,
            measures?.score && index + 1,
            contestantLabel(row),
            agent,
            model,
            effort,
            submitter,
          ],
          ...[measures?.runs, row.invalidRuns, row.unfinishedRuns, ...numbers(measures?.score)],
          ...[measures?.tokens, measures?.costUsd, ...numbers(measures?.final)],
          ...times.flatMap((_, i) => numbers(measures?.at[i].score)),
          ...targets.flatMap((_, i) => numbers(measures?.reach[i].seconds)),
          ...[measures?.levelledOffRuns, measures?.cutShortRuns],
          measures ? describeDifferences(row) : describeMissing(row, table),
        ];
      }),
    ),
  );
  return csvOf([header, ...rows]);
}

/** A header and rows. All columns but the second and the last hold numbers. */
function cellsOf(table: Table, questions: Questions): string[][] {
  const columns = columnsOf(questions, table);
  const rows = table.rows.map((row, index) => {
    const { measures } = row;
    return [
      measures?.score ? String(index + 1) : "",
      contestantLabel(row),
      runsFigure(row).join(" ").trim(),
      ...columns.map(({ figure }) => (measures ? figure(measures).join(" ").trim() : "")),
      measures ? describeDifferences(row) : describeMissing(row, table),
    ];
  });
  return [["#", "Model and agent", "Runs", ...columns.map(({ title }) => title), "Difference"], ...rows];
}

const isText = (column: number, { length }: readonly string[]): boolean =>
  column === 1 || column === length - 1;

function asMarkdown({ questions, lanes }: Tables): string {
  const plain = (text: string) => text.replace(/[\\`*_[\]<>|&~$]|:(?=\/\/)/g, "\\$&");
  const line = (cells: string[]) => `| ${cells.join(" | ")} |`;
  const blocks = lanes.flatMap((lane) => [
    `## ${plain(laneTitle(lane))}`,
    ...warningsOf(lane).map((warning) => `> ${plain(warning)}`),
    ...titledTables(lane).flatMap(({ title, table }) => {
      const [header, ...rows] = cellsOf(table, questions).map((cells) => cells.map(plain));
      const rule = header.map((_, column) => (isText(column, header) ? "---" : "--:"));
      return [`### ${plain(title)}`, [header, rule, ...rows].map(line).join("\n")];
    }),
  ]);
  return `${[...blocks, HOW_TO_READ].join("\n\n")}\n`;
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

/** Plain `tabular`s, which need no package. Each says in its first row what it is of. */
function asLatex({ questions, lanes }: Tables): string {
  const plain = (text: string) =>
    text.replace(/[\\~^<>|·±&%$#_{}]/g, (char) => LATEX_WORDS[char] ?? `\\${char}`).replace(/-(?=-)/g, "-{}");
  const tables = lanes.flatMap((lane) => [
    ...warningsOf(lane).map((warning) => `% ${plain(warning)}`),
    ...titledTables(lane).map(({ title, table }) => {
      const cells = cellsOf(table, questions);
      const columns = cells[0].map((_, column) => (isText(column, cells[0]) ? "l" : "r"));
      const [header, ...rows] = cells.map((row) => `${row.map(plain).join(" & ")} \\\\`);
      return [
        `\\begin{tabular}{${columns.join("")}}`,
        `\\multicolumn{${columns.length}}{l}{${plain(`${title} (${laneTitle(lane)})`)}} \\\\`,
        ...["\\hline", header, "\\hline", ...rows, "\\hline", "\\end{tabular}"],
      ].join("\n");
    }),
  ]);
  return `${[...tables, `% ${plain(HOW_TO_READ)}`].join("\n\n")}\n`;
}

export const TABLE_FORMATS = {
  csv: { name: "CSV", extension: "csv", write: asCsv },
  markdown: { name: "Markdown", extension: "md", write: asMarkdown },
  latex: { name: "LaTeX", extension: "tex", write: asLatex },
};
