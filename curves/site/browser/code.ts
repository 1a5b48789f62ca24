// Runs in the browser, on pages that show code. Submitted text only ever becomes text nodes.

import type { ShownSubmission, SubmissionData } from "../pages/submission-data.js";

declare const Prism: typeof import("prismjs");
declare const Diff: typeof import("diff");

type Piece = { text: string; kind: string };
type View = "best" | "previous" | "source";

const LONGEST_HIGHLIGHTED = 200_000;
const CONTEXT_LINES = 3;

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

function codeRow(pieces: Piece[], number: number, change: "" | "ins" | "del" = ""): HTMLElement {
  const code = pieces.map(({ text, kind }) => (kind ? make("span", `t-${kind}`, text) : text));
  const gutter = make("span", "gutter");
  gutter.dataset.text = `${number} ${{ ins: "+", del: "−", "": " " }[change]}`;
  return make(change || "div", "line", gutter, make("code", "", ...code));
}

function sourceRows(text: string, language: string): HTMLElement[] {
  return highlight(text, language).map((pieces, index) => codeRow(pieces, index + 1));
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
    const rows = lines.map(([sign]) => {
      if (sign !== "+") oldLine += 1;
      if (sign === "-") return codeRow(old[oldLine - 1], oldLine, "del");
      newLine += 1;
      return codeRow(now[newLine - 1], newLine, sign === "+" ? "ins" : "");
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
  const base = data.submissions[view === "best" ? shown.bestBefore : number - 1];
  const before = textOf(data, base);
  if (before === null)
    return [...remark("The earlier one has no source."), ...sourceRows(text, shown.grammar)];
  return diffRows(before, text, [base.grammar, shown.grammar]);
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
  byId<HTMLAnchorElement>("source-file").href = `${data.folder}/${shown.sourceFile}`;
  byId<HTMLAnchorElement>("module-file").href = `${data.folder}/${shown.moduleFile}`;
  byId("module-file").hidden = shown.moduleFile === null;
  fill(viewer.querySelector(".code") as Element, rowsOf(data, number, view));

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
  const inAddress = () => {
    const number = Number(/^#s(\d+)$/.exec(location.hash)?.[1]);
    return number < data.submissions.length ? number : undefined;
  };
  const lastPoint = [...document.querySelectorAll(".point a")].at(-1);
  let number = Number(lastPoint?.textContent ?? 0);
  let view: View = "best";
  const open = () => {
    const asked = inAddress();
    number = asked ?? number;
    show(data, number, view);
    if (asked === undefined) return;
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

for (const box of document.querySelectorAll<HTMLElement>(".code[data-language]")) {
  fill(box, sourceRows((box.textContent ?? "").replace(/\n$/, ""), box.dataset.grammar ?? ""));
}
const data = document.getElementById("submission-data");
if (data) setUpViewer(JSON.parse(data.textContent ?? ""));
