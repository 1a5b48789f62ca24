import { columns } from "../../base/columns.js";
import { formatCost, formatCount, formatScore } from "../../base/format.js";
import { decodeText } from "../../compilers/source.js";
import { disassemble } from "../../compilers/wat/compile.js";
import { mapWat } from "../../compilers/wat/lines.js";
import { compareParts, OVERHEAD_NAME, type Part, type Site } from "../../cost-model/profile.js";
import { idFrom } from "../../tasks/machinery/families/names.js";
import type { Profiled } from "./profile.js";
import type { PathProfile, Profile } from "./profile-job.js";

const SHOWN_LINES = 40;
const SHOWN_BRANCHES = 12;
const SOURCE_WIDTH = 90;

const percent = (share: number): string => `${(share * 100).toFixed(1)} %`;
const clip = (text: string): string =>
  text.length > SOURCE_WIDTH ? `${text.slice(0, SOURCE_WIDTH - 1)}…` : text;

/** All figures of a profile have the decimals of its cost, so that a column can be added up by eye. */
function figure({ cost }: Profile, value: number): string {
  return value.toFixed(formatCost(cost).split(".")[1].length);
}

/** Every column but the last holds numbers. */
function table(title: string, heading: string[], rows: string[][]): string {
  const numeric = [...heading.keys()].slice(0, -1);
  return `${title}\n${columns([heading, ...rows], numeric).replace(/^/gm, "  ")}`;
}

function sourceLines({ source }: Profiled): string[] {
  return source.language === "wasm" ? [] : decodeText(source.bytes).split("\n");
}

export function profileHeading({ profile }: Profiled): string {
  const { task, taskVersion, score, cost, givenCost, instructions, unit, size, onlyClass } = profile;
  const scope = onlyClass ? ` on "${onlyClass}" alone` : `, given ${formatCost(givenCost)}`;
  return (
    `${idFrom(task, taskVersion)}: score ${formatScore(score)} (cost ${formatCost(cost)} a ${unit}${scope})\n` +
    `${figure(profile, instructions)} instructions a ${unit}; ${formatCount(size)} of ${formatCount(profile.sizeLimit)} bytes used`
  );
}

/** Unless `all` is set, the cheapest lines and branches are summed in one row each. */
export function profileTables(profiled: Profiled, all: boolean, hasFlags = true): string[] {
  const listsThem = hasFlags ? ": --all lists them" : "";
  const { profile } = profiled;
  const text = sourceLines(profiled);
  const shown = (line: number | null) =>
    line === null ? "(no source line)" : clip(text[line - 1]?.trim() ?? "");
  const HEADING = ["cost", "share", "instr."];
  const cells = ({ cost, instructions }: Omit<Part, "total">) => [
    figure(profile, cost),
    percent(cost / (profile.cost || 1)),
    figure(profile, instructions),
  ];
  const named = (parts: ({ name: string } & Part)[]) => parts.map((part) => [...cells(part), part.name]);
  const overhead = profile.overhead.total > 0 ? [{ name: OVERHEAD_NAME, ...profile.overhead }] : [];

  const used = profile.lines.filter(({ total }) => total > 0);
  const dearest = new Set(used.toSorted((a, b) => b.total - a.total).slice(0, all ? undefined : SHOWN_LINES));
  const lines = [
    ...used
      .filter((part) => dearest.has(part))
      .map((part) => [...cells(part), `${part.line ?? ""}`, shown(part.line)]),
  ];
  const others = profile.lines.filter((part) => !dearest.has(part));
  const rest = { cost: totalOf(others, "cost"), instructions: totalOf(others, "instructions") };
  if (rest.instructions > 0) {
    lines.push([
      ...cells(rest),
      "",
      rest.cost > 0 ? `(other lines${listsThem})` : "(lines that cost nothing)",
    ]);
  }
  lines.push(...overhead.map((part) => [...cells(part), "", part.name]));

  const ran = profile.branches.filter(({ runs }) => runs > 0);
  const listed = ran.slice(0, all ? undefined : SHOWN_BRANCHES);
  const siteRow = (site: Site & { cost: number }, rate: number) => [
    figure(profile, site.cost),
    percent(rate),
    (site.runs / profile.units).toFixed(4),
    `${site.line ?? ""}`,
    `${site.opcode}: ${site.line === null ? `in ${site.function}, at byte ${site.position}` : shown(site.line)}`,
  ];
  const siteHeading = (rate: string) => ["cost", rate, `runs a ${profile.unit}`, "line", ""];
  const stalls = profile.stalls.map((site) => siteRow(site, site.stallRate));
  const branches = listed.map((site) => siteRow(site, site.flipRate));
  if (ran.length > listed.length) {
    branches.push([
      figure(profile, totalOf(ran.slice(listed.length), "cost")),
      "",
      "",
      "",
      `(other branches${listsThem})`,
    ]);
  }

  const classes = profile.classes.map((part) => [...cells(part), figure(profile, part.meanCost), part.name]);
  return [
    profile.lines.some(({ line }) => line !== null)
      ? table("By line", [...HEADING, "line", ""], lines)
      : `No source lines are known for this module.${hasFlags ? " --wat shows the cost of each instruction." : ""}`,
    table("By function", [...HEADING, ""], named([...profile.functions, ...overhead])),
    table("By opcode group", [...HEADING, ""], named(profile.groups)),
    table("By workload class", [...HEADING, "own mean", ""], classes),
    branches.length > 0 ? table("Flips", siteHeading("flip rate"), branches) : "No branch runs.",
    ...(stalls.length > 0 ? [table("Stalls", siteHeading("stall rate"), stalls)] : []),
  ];
}

/** For a step. Unless `all` is set or the proof was made, paths that the workload never takes are left out. */
export function pathTables(profiled: Profiled, all: boolean, hasFlags = true): string[] {
  const { paths, units } = profiled.profile;
  if (!paths) return [];
  const text = sourceLines(profiled);
  const isProven = paths.some(({ proof }) => proof);
  const aStep = (total: number, steps: number) => (steps > 0 ? (total / steps).toFixed(1) : "");
  const budgetShare = (share: number) => (share < 0.001 ? "< 0.1 %" : percent(share));
  const proofCells = ({ part, proof }: PathProfile) =>
    proof ? [`${part + 1}`, proof.verdict === "proven" ? budgetShare(proof.budgetShare) : proof.verdict] : [];
  const rows = paths
    .filter(({ steps }) => all || isProven || steps > 0)
    .map((path) => [
      percent(path.bytes / units),
      aStep(path.bytes, path.steps),
      aStep(path.cost, path.steps),
      ...proofCells(path),
      `${path.line ?? ""}`,
      path.line === null ? `at byte ${path.position}` : clip(text[path.line - 1]?.trim() ?? ""),
    ]);
  const heading = [
    "of input",
    "bytes a step",
    "cost a step",
    ...(isProven ? ["part", "budget used"] : []),
    "ends at",
    "",
  ];
  const note = isProven
    ? "Each part of the proof has a budget of its own, which its paths share."
    : "--proof adds each path's share of the prover's budget.";
  return [`${table("By path", heading, rows)}${hasFlags ? `\n  ${note}` : ""}`];
}

/** A profile in words, for a model that has no command line. */
export function profileFeedback(profiled: Profiled): string {
  const tables = [profileTables, pathTables].flatMap((tablesOf) => tablesOf(profiled, false, false));
  return [profileHeading(profiled), ...tables].join("\n\n");
}

function totalOf<Field extends string>(parts: readonly Record<Field, number>[], field: Field): number {
  return parts.reduce((sum, part) => sum + part[field], 0);
}

export function differenceTables(ours: Profile, theirs: Profile, otherName: string): string[] {
  const row = (name: string, here: number, there: number) => [
    figure(ours, here),
    figure(ours, there),
    here === there ? "" : `${here > there ? "+" : ""}${figure(ours, here - there)}`,
    name,
  ];
  const compared = (title: string, partsOf: (profile: Profile) => { name: string; cost: number }[]) =>
    table(
      title,
      ["this", "other", "change", ""],
      compareParts(partsOf(ours), partsOf(theirs))
        .filter(({ cost, otherCost }) => cost + otherCost > 0)
        .map(({ name, cost, otherCost }) => row(name, cost, otherCost)),
    );
  return [
    table(
      `Against ${otherName}: ${formatScore(ours.score - theirs.score)} in score`,
      ["this", "other", "change", ""],
      [row("cost", ours.cost, theirs.cost), row("instructions", ours.instructions, theirs.instructions)],
    ),
    compared("Change by function", ({ functions, overhead }) => [
      ...functions,
      { name: OVERHEAD_NAME, ...overhead },
    ]),
    compared("Change by opcode group", ({ groups }) => groups),
    compared("Change by workload class", ({ classes }) => classes),
  ];
}

/** The module's functions, with each instruction's cost and runs, under the source lines that they came from. */
export async function annotatedModule(profiled: Profiled): Promise<string> {
  const { profile, program, source } = profiled;
  const listing = await disassemble(program.bytes);
  const sites = new Map(profile.sites.map((site) => [site.position, site]));
  const flipRates = new Map(profile.branches.map(({ position, flipRate }) => [position, flipRate]));
  // Where two instructions share a line of the listing, the second is an `end` that wabt does not print.
  const siteOnLine = new Map(
    [...mapWat(program, listing).lines].reverse().map(([{ position }, line]) => [line, sites.get(position)]),
  );
  const text = source.language === "wat" ? [] : sourceLines(profiled);

  const rows = [["cost", "runs", "flip rate", "line", ""]];
  let lastLine: number | null = null;
  for (const [index, code] of listing.trimEnd().split("\n").entries()) {
    const site = siteOnLine.get(index + 1);
    if (!site) {
      rows.push(["", "", "", "", clip(code)]);
      continue;
    }
    if (site.line !== lastLine && site.line !== null && text.length > 0) {
      rows.push(["", "", "", "", `${/^ */.exec(code)?.[0]};; ${clip(text[site.line - 1]?.trim() ?? "")}`]);
    }
    lastLine = site.line;
    const flipRate = flipRates.get(site.position);
    rows.push([
      site.total > 0 ? figure(profile, site.cost) : "",
      (site.runs / profile.units).toFixed(4),
      flipRate === undefined ? "" : percent(flipRate),
      `${site.line ?? ""}`,
      code,
    ]);
  }
  if (profile.overhead.total > 0)
    rows.push([figure(profile, profile.overhead.cost), "", "", "", `;; ${OVERHEAD_NAME}`]);
  return columns(rows, [0, 1, 2, 3]);
}
