import { formatDollars } from "../axis.js";
import { contestantLabel, oneLine, plural } from "../labels.js";
import type { Comparison } from "./compare.js";
import { titledTables } from "./exports.js";
import { describeLead, leadTable } from "./lead.js";
import type { Questions } from "./measures.js";
import { rankOf, type Table } from "./table.js";
import {
  columnsOf,
  describeDifferences,
  describeMissing,
  HOW_TO_READ,
  laneTitle,
  runsFigure,
  scoreFigure,
  warningsOf,
} from "./words.js";

/** Pads rows of cells into lines. */
type Layout = (rows: string[][]) => string;

export function comparisonAsText({ questions, lanes, uncounted }: Comparison, layout: Layout): string {
  const blocks: string[] = [];
  for (const lane of lanes) {
    const warnings = warningsOf(lane).map((text) => `Warning: ${text}`);
    blocks.push([`== ${laneTitle(lane)}`, describeLead(lane, questions), ...warnings].join("\n"));
    for (const { title, table } of titledTables(lane)) {
      blocks.push(tableAsText(title, table, questions, layout));
      if (table === leadTable(lane)) blocks.push(...scoreAgainstDollars(table, layout));
    }
  }
  if (uncounted.length > 0) {
    const rows = uncounted.map(({ run, task, contestant, cause }) =>
      [run, task, contestant, cause].map(oneLine),
    );
    blocks.push(`== Counted nowhere: ${plural(uncounted.length, "run")}\n${layout(rows)}`);
  }
  return [...blocks, HOW_TO_READ.replaceAll(". ", ".\n")].join("\n\n");
}

function tableAsText(title: string, table: Table, questions: Questions, layout: Layout): string {
  const columns = columnsOf(questions, table);
  const rows = table.rows.map((row) => {
    const { measures } = row;
    const figures = [runsFigure(row), ...(measures ? columns.map(({ figure }) => figure(measures)) : [])];
    return [
      `${measures?.score ? `#${rankOf(row, table)}` : "  "} ${contestantLabel(row)}`,
      ...figures.map((figure) => figure.join(" ").trim()),
    ];
  });
  const [header, ...lines] = layout([[title, "Runs", ...columns.map(({ title }) => title)], ...rows]).split(
    "\n",
  );
  const explained = table.rows.map((row, i) =>
    row.measures
      ? lines[i]
      : `${lines[i].padEnd(header.indexOf(columns[0].title))}${describeMissing(row, table)}`,
  );
  const differences = table.rows.flatMap((row) => {
    if (row.against.length === 0) return [];
    const rank = rankOf(row, table);
    const isShared = table.rows.some((other) => other !== row && rankOf(other, table) === rank);
    const who = isShared ? `#${rank} ${contestantLabel(row)}` : `#${rank}`;
    return `   ${who}: ${describeDifferences(row, table, { sizes: true })}`;
  });
  return [header, ...explained, ...differences].join("\n");
}

/** Cheapest first. Nothing, unless two rows have both a score and a cost. */
function scoreAgainstDollars(table: Table, layout: Layout): string[] {
  const { rows } = table;
  const priced = rows
    .flatMap(({ measures, ...row }, index) =>
      measures?.score && measures.costUsd !== null
        ? [{ row, rank: rankOf(rows[index], table), score: measures.score, dollars: measures.costUsd }]
        : [],
    )
    .sort((a, b) => a.dollars - b.dollars);
  const lines = priced.map(({ row, rank, score, dollars }, index) => {
    const better = priced.slice(0, index).find((cheaper) => cheaper.score.mean > score.mean);
    const remark = better ? `#${better.rank} has a higher mean for no more` : "the best mean for this much";
    return [
      `#${rank} ${contestantLabel(row)}`,
      formatDollars(dollars),
      scoreFigure(score).join(" ").trim(),
      remark,
    ];
  });
  return lines.length > 1 ? [layout([["Score against dollars", "Dollars", "Score"], ...lines])] : [];
}
