// Runs in the browser, on a run's page. What the agent wrote only ever becomes text nodes.

import type { ShownEntry, TranscriptIndex } from "../pages/transcript-data.js";

/** Others are let go, so that a transcript of any size costs the same. */
const MOST_PIECES_SHOWN = 4;

const section = document.getElementById("transcript") as HTMLElement;
const index: TranscriptIndex = JSON.parse(section.dataset.index as string);
const part = <T extends HTMLElement>(selector: string) => section.querySelector(selector) as T;
const [box, list, status] = [part(".transcript"), part(".pieces"), part<HTMLOutputElement>("output")];
const [earlier, later] = [part("[value=earlier]"), part("[value=later]")];
const input = part<HTMLInputElement>("input");

function make(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = Object.assign(document.createElement(tag), { className });
  for (const child of children) element.append(child);
  return element;
}

function load(piece: number): Promise<ShownEntry[]> {
  const script: HTMLScriptElement & { entries?: ShownEntry[] } = document.createElement("script");
  return new Promise<ShownEntry[]>((resolve) => {
    const lost = `Part ${piece + 1} of the transcript could not be loaded. Reload the page, or download the transcript.`;
    script.onload = script.onerror = () =>
      resolve(script.entries ?? [{ kind: "note", title: "Note", time: "", text: lost }]);
    script.src = `../${index.prefix}${piece}.js`;
    document.head.append(script);
  }).finally(() => script.remove());
}

/** What is searched for. Its group makes `split` keep the matches. */
let pattern: RegExp | undefined;

function entryElement({ kind, title, time, text, submission }: ShownEntry): HTMLElement {
  const parts = pattern ? text.split(pattern) : [text];
  const body = make("div", "said");
  for (const [i, words] of parts.entries()) body.append(i % 2 === 1 ? make("mark", "", words) : words);
  const entry = make("div", `entry ${kind}`, make("div", "when", make("b", "", title), " ", time), body);
  if (submission === undefined) return entry;
  const row = document
    .querySelector(`.submissions a[href="#s${submission}"]`)
    ?.closest("tr") as HTMLTableRowElement;
  const [verdict, score, gain] = [...row.cells].slice(2).map((cell) => cell.textContent?.trim());
  const link = Object.assign(make("a", "", `Submission ${submission}`), { href: `#s${submission}` });
  const result = [verdict, score, row.matches(".point") && `gain ${gain}`].filter(Boolean).join(", ");
  body.prepend(link, ` (${result}) `);
  entry.dataset.submission = String(submission);
  return entry;
}

const pieceElement = (entries: ShownEntry[]) => make("div", "", ...entries.map(entryElement));

/** The pieces in the page run from `first`. `turn` lets a later request overtake an earlier one. */
let [first, turn] = [0, 0];

function showButtons(): void {
  earlier.hidden = first === 0;
  later.hidden = first + list.children.length >= index.pieces;
}

function scrollTo(element: Element, offset: number): void {
  box.scrollTop += element.getBoundingClientRect().top - box.getBoundingClientRect().top - offset;
}

/** Shows a piece, and in it the entry that `find` gives. */
async function open(piece: number, find?: (entries: Element[]) => Element | undefined): Promise<void> {
  const mine = ++turn;
  const entries = await load(piece);
  if (mine !== turn) return;
  const element = pieceElement(entries);
  list.replaceChildren(element);
  first = piece;
  showButtons();
  box.scrollTop = 0;
  const entry = find?.([...element.children]);
  entry?.setAttribute("aria-current", "true");
  if (entry) scrollTo(entry.querySelector("mark") ?? entry, box.clientHeight / 3);
}

async function extend(isLater: boolean): Promise<void> {
  const mine = ++turn;
  const entries = await load(isLater ? first + list.children.length : first - 1);
  if (mine !== turn) return;
  const anchor = (isLater ? list.lastElementChild : list.firstElementChild) as Element;
  const offset = anchor.getBoundingClientRect().top - box.getBoundingClientRect().top;
  list[isLater ? "append" : "prepend"](pieceElement(entries));
  const isFull = list.children.length > MOST_PIECES_SHOWN;
  if (isFull) (isLater ? list.firstElementChild : list.lastElementChild)?.remove();
  first += isLater ? Number(isFull) : -1;
  showButtons();
  scrollTo(anchor, offset);
  box.focus({ preventScroll: true });
}

/** The entries that match, as far as the search has come. */
let search = { text: "", found: [] as [piece: number, entry: number][], at: -1, isDone: true };

function showStatus(): void {
  const { text, found, at, isDone } = search;
  const count = found.length === 0 ? "No match" : `${at + 1} of ${found.length.toLocaleString("en-US")}`;
  status.value = text && (isDone ? count : `${count} so far…`);
}

function step(by: number): void {
  if (search.found.length === 0) return;
  search.at = (search.at + by + search.found.length) % search.found.length;
  const [piece, entry] = search.found[search.at];
  showStatus();
  open(piece, (entries) => entries[entry]);
}

async function searchFor(text: string): Promise<void> {
  const mine: typeof search = { text, found: [], at: -1, isDone: false };
  search = mine;
  pattern = text ? new RegExp(`(${text.replace(/[^\w\s]/g, "\\$&")})`, "i") : undefined;
  for (const mark of list.querySelectorAll("mark")) mark.replaceWith(...mark.childNodes);
  for (let piece = 0; pattern && piece < index.pieces; piece++) {
    const entries = await load(piece);
    if (search !== mine) return;
    for (const [i, entry] of entries.entries()) if (pattern.test(entry.text)) mine.found.push([piece, i]);
    if (mine.at < 0) step(1);
    showStatus();
  }
  mine.isDone = true;
  showStatus();
}

/** `#t7` is submission 7's place in the transcript. */
function openAddress(): boolean {
  const submission = /^#t(\d+)$/.exec(location.hash)?.[1];
  const piece = index.pieceOf[Number(submission)];
  if (piece === undefined) return false;
  open(piece, (entries) => entries.find((entry) => entry.matches(`[data-submission="${submission}"]`)));
  section.scrollIntoView();
  box.focus({ preventScroll: true });
  return true;
}

part("form").hidden = false;
part("form").addEventListener("submit", (event) => {
  event.preventDefault();
  if (input.value !== search.text) searchFor(input.value);
  else step((event.submitter as HTMLButtonElement | null)?.value === "previous" ? -1 : 1);
});
earlier.addEventListener("click", () => extend(false));
later.addEventListener("click", () => extend(true));
addEventListener("hashchange", openAddress);
// Choosing the place that is already in the address changes no hash.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a")?.getAttribute("href") === location.hash) openAddress();
});
if (!openAddress()) open(0);
