// What benchmarks write into the manual.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { writeAtomically } from "../../base/files.js";
import { packageFile } from "../../base/package.js";

export function table(heading: string[], rows: string[][]): string {
  const rule = heading.map((_, column) => (column === 0 ? "---" : "--:"));
  return [heading, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** The text before a generated region, the region, and the text after it. */
export function splitAtRegion(page: string, name: string): [string, string, string] {
  const [begin, end] = ["begin", "end"].map((edge) => `<!-- Generated ${name}: ${edge} -->`);
  const [from, to] = [page.indexOf(begin), page.indexOf(end)];
  if (from < 0 || to < from) throw new Error(`The page needs the lines ${begin} and ${end}.`);
  return [page.slice(0, from + begin.length), page.slice(from + begin.length, to), page.slice(to)];
}

export function rewriteRegions(path: string, texts: Record<string, string>): void {
  let page = readFileSync(path, "utf8");
  for (const [name, text] of Object.entries(texts)) {
    const [before, , after] = splitAtRegion(page, name);
    page = `${before}\n\n${text}\n\n${after}`;
  }
  writeAtomically(path, page);
  const biome = packageFile("node_modules", "@biomejs", "biome", "bin", "biome");
  execFileSync(process.execPath, [biome, "format", "--write", path], { cwd: packageFile() });
}

/** A file's text. It is on white, so that it reads in a dark theme too. */
export function plotAsSvg(options: Plot.PlotOptions): string {
  const { document } = parseHTML("<!doctype html><html></html>");
  const svg = Plot.plot({
    document,
    style: { background: "#fff", color: "#1b1f24", fontSize: "12px" },
    ...options,
  });
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return `${svg.outerHTML.replace(/(\.\d\d)\d+/g, "$1")}\n`;
}
