// Runs in the browser, on pages that show code. Submitted text only ever becomes text nodes.

import type { ShownSubmission, SubmissionData } from "../pages/submission-data.js";

declare const Prism: typeof import("prismjs");
declare const Diff: typeof import("diff");

type Piece = { text: string; kind: string };
/** Where a line differs from its counterpart: rising offsets, each two of which enclose a change. */
type Changes = number[];
type View = "best" | "previous" | "source";

const LONGEST_HIGHLIGHTED = 200_000;
const CONTEXT_LINES = 3;
/** Of an unchanged stretch of a line, a diff shows this many characters at each end. A table is often one line. */
const CONTEXT_CHARS = 60;

function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** The pieces of each line, by their kind of token. */
function highlight(text: string, language: string): Piece[][] {
  const lines: Piece[][] = [[]];
  const add = (tokens: import("prismjs").TokenStream, kind: string) => {
    for (const token of [tokens].flat()) {
      if (typeof token !== "string") add(token.content, token.type);
      else {
        const [first, ...rest] = token.split("\n");
        lines[lines.length - 1].push({ text: first, kind });
        for (const text of rest) lines.push([{ text, kind }]);
      }
    }
  };
  const grammar = text.length <= LONGEST_HIGHLIGHTED && Prism.languages[language];
  add(grammar ? Prism.tokenize(text, grammar) : text, "");
  return lines;
}

/** The part of a line from one offset to another. */
function slice(pieces: Piece[], from = 0, to = Infinity): (Node | string)[] {
  let offset = 0;
  return pieces.flatMap(({ text, kind }) => {
    const part = text.slice(Math.max(0, from - offset), Math.max(0, to - offset));
    offset += text.length;
    return part === "" ? [] : kind ? make("span", `t-${kind}`, part) : part;
  });
}

const textOfLine = (pieces: Piece[]): string => pieces.map(({ text }) => text).join("");

function withChanges(pieces: Piece[], changes: Changes): (Node | string)[] {
  const edges = [0, ...changes, textOfLine(pieces).length];
  return edges.slice(1).flatMap((to, index) => {
    const from = edges[index];
    if (index % 2 === 1) return to > from ? make("mark", "", ...slice(pieces, from, to)) : [];
    if (to - from < 4 * CONTEXT_CHARS) return slice(pieces, from, to);
    const gap = make(
      "span",
      "gap",
      `${(to - from - 2 * CONTEXT_CHARS).toLocaleString("en-US")} unchanged characters`,
    );
    return [...slice(pieces, from, from + CONTEXT_CHARS), gap, ...slice(pieces, to - CONTEXT_CHARS, to)];
  });
}

/** From the first character that differs to the last, unless an exact diff is found and has few parts. */
function changesOf(before: string, after: string): [Changes, Changes] {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [old, now] = [before, after].map((text) => text.slice(head, text.length - tail));
  const maxEditLength = Math.min(100, (old.length + now.length) >> 2);
  const parts = Diff.diffChars(old, now, { maxEditLength }) ?? [
    { value: old, removed: true, added: false },
    { value: now, removed: false, added: true },
  ];
  const side = (own: "removed" | "added", other: "removed" | "added") => {
    let offset = head;
    return parts.flatMap((part) => {
      const from = offset;
      if (!part[other]) offset += part.value.length;
      return part[own] || part[other] ? [from, offset] : [];
    });
  };
  return [side("removed", "added"), side("added", "removed")];
}

function codeRow(code: (Node | string)[], number: number, change: "" | "ins" | "del" = ""): HTMLElement {
  const gutter = make("span", "gutter");
  gutter.dataset.text = `${number} ${{ ins: "+", del: "−", "": " " }[change]}`;
  return make(change || "div", "line", gutter, make("code", "", ...code));
}

function sourceRows(text: string, language: string): HTMLElement[] {
  return highlight(text, language).map((pieces, index) => codeRow(slice(pieces), index + 1));
}

function fill(box: Element, rows: HTMLElement[]): void {
  const lines = make("div", "lines");
  for (const row of rows) lines.append(row);
  box.replaceChildren(lines);
  box.scrollTo(0, 0);
}

function remark(text: string): HTMLElement[] {
  return [make("div", "remark", text)];
}

function diffRows(before: string, after: string, languages: [string, string]): HTMLElement[] {
  const patch = Diff.structuredPatch("", "", `${before}\n`, `${after}\n`, "", "", {
    context: CONTEXT_LINES,
    timeout: 2000,
  });
  if (!patch) return remark("The two have too little in common for a diff. Choose Source.");
  if (patch.hunks.length === 0) return remark("The two have the same text.");
  const [old, now] = [highlight(before, languages[0]), highlight(after, languages[1])];
  return patch.hunks.flatMap(({ oldStart, newStart, newLines, lines }) => {
    let [oldLine, newLine] = [oldStart - 1, newStart - 1];
    // Each block is one unchanged line, or removed lines and those added in their place.
    const blocks =
      lines
        .map(([sign]) => sign)
        .join("")
        .match(/ |-+\+*|\++/g) ?? [];
    const rows = blocks.flatMap((block) => {
      if (block === " ") {
        oldLine += 1;
        return codeRow(withChanges(now[newLine], []), ++newLine);
      }
      const removed = old.slice(oldLine, oldLine + block.lastIndexOf("-") + 1);
      const added = now.slice(newLine, newLine + block.length - removed.length);
      const changes = removed
        .slice(0, added.length)
        .map((line, i) => changesOf(textOfLine(line), textOfLine(added[i])));
      const code = (line: Piece[], marked?: Changes) => (marked ? withChanges(line, marked) : slice(line));
      return [
        ...removed.map((line, i) => codeRow(code(line, changes[i]?.[0]), ++oldLine, "del")),
        ...added.map((line, i) => codeRow(code(line, changes[i]?.[1]), ++newLine, "ins")),
      ];
    });
    return [...remark(`Lines ${newStart} to ${newStart + newLines - 1}`), ...rows];
  });
}

function textOf({ lines }: SubmissionData, { spans }: ShownSubmission): string | null {
  if (!spans) return null;
  return spans
    .flatMap((first, i) => (i % 2 === 0 ? lines.slice(first, first + spans[i + 1]) : []))
    .join("\n");
}

function rowsOf(data: SubmissionData, number: number, view: View): HTMLElement[] {
  const shown = data.submissions[number];
  const text = textOf(data, shown);
  if (text === null) return remark("This was handed in as a ready module, without a source.");
  if (view === "source") return sourceRows(text, shown.grammar);
  const other = view === "best" ? shown.bestBefore : number - 1;
  const base = data.submissions[other];
  const name = other === 0 ? "the start" : `submission ${other} (${base.verdict})`;
  const before = textOf(data, base);
  if (before === null)
    return [...remark(`There is no source of ${name}.`), ...sourceRows(text, shown.grammar)];
  return [...remark(`Compared with ${name}.`), ...diffRows(before, text, [base.grammar, shown.grammar])];
}

function show(data: SubmissionData, number: number, asked: View): void {
  const shown = data.submissions[number];
  const viewer = byId("viewer");
  const offered: View[] = number === 0 ? ["source"] : ["previous", "source"];
  if (shown.bestBefore < number - 1) offered.push("best");
  const view = offered.includes(asked) ? asked : offered[0];
  for (const button of viewer.querySelectorAll("button")) {
    button.hidden = !offered.includes(button.value as View);
    button.setAttribute("aria-pressed", String(button.value === view));
  }
  byId("viewer-title").textContent = shown.title;
  byId("verdict").textContent = shown.verdict;
  byId("verdict").dataset.verdict = shown.verdict;
  byId("explanation").textContent = shown.explanation;
  const [file, text] = [byId<HTMLAnchorElement>("source-file"), textOf(data, shown)];
  URL.revokeObjectURL(file.href);
  file.href = URL.createObjectURL(new Blob([`${text}\n`]));
  file.download = `submission-${number}${shown.extension}`;
  file.hidden = text === null;
  byId("in-transcript")?.setAttribute("href", `#t${number}`);
  fill(viewer.querySelector(".code") as Element, rowsOf(data, number, view));

  markCurrent(number);
}

function showAbsent({ submissions }: SubmissionData, number: number): void {
  byId("viewer-title").textContent = `There is no submission ${number}`;
  byId("explanation").textContent = `This run has ${submissions.length - 1}. Choose one from the list.`;
  markCurrent(number);
}

function markCurrent(number: number): void {
  for (const link of document.querySelectorAll("a[href^='#s']")) {
    if (link.getAttribute("href") === `#s${number}`) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
  const row = document.querySelector(".submissions [aria-current]")?.closest("tr");
  const list = row?.closest(".scroll");
  if (
    row &&
    list &&
    (row.offsetTop < list.scrollTop || row.offsetTop > list.scrollTop + list.clientHeight - 40)
  ) {
    list.scrollTop = row.offsetTop - list.clientHeight / 2;
  }
}

function setUpViewer(data: SubmissionData): void {
  const viewer = byId("viewer");
  const best = Number([...document.querySelectorAll(".point a")].at(-1)?.textContent ?? 0);
  let number = best;
  let view: View = "best";
  // The address alone says what is shown, so that going back shows what was there.
  const open = () => {
    const [, place, asked] = /^#([st])(\d+)$/.exec(location.hash) ?? [];
    number = place ? Number(asked) : best;
    const isThere = number < data.submissions.length;
    for (const part of viewer.querySelectorAll<HTMLElement>("#verdict, .viewer-bar, .code"))
      part.hidden = !isThere;
    if (isThere) show(data, number, view);
    else showAbsent(data, number);
    if (place !== "s") return;
    viewer.scrollIntoView({ block: "nearest" });
    // Someone who steps through the list by keyboard keeps their place in it.
    if (!document.activeElement?.closest(".submissions")) viewer.focus({ preventScroll: true });
  };
  for (const button of viewer.querySelectorAll("button")) {
    button.addEventListener("click", () => {
      view = button.value as View;
      show(data, number, view);
    });
  }
  (viewer.querySelector(".viewer-head") as HTMLElement).hidden = false;
  addEventListener("hashchange", open);
  // Choosing the submission that is already in the address changes no hash.
  addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) open();
  });
  open();
}

for (const box of document.querySelectorAll<HTMLElement>(".code[data-grammar]")) {
  fill(box, sourceRows((box.textContent ?? "").replace(/\n$/, ""), box.dataset.grammar ?? ""));
}
const data = document.getElementById("submission-data");
if (data) setUpViewer(JSON.parse(data.textContent ?? ""));
