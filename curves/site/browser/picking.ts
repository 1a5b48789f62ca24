// Runs in the browser, on every page: the filter, and the models that a reader picks to compare.

/** As in chart.ts, which a page cannot import. */
const MOST_BANDS = 4;

function contestantOf(element: Element): string | undefined {
  return /^c\d+(?=$|-band$)/.exec(element.getAttribute("class")?.split(" ")[0] ?? "")?.[0];
}

const all = <T extends Element = HTMLElement>(selector: string) => [
  ...document.querySelectorAll<T>(selector),
];

const filter = document.querySelector<HTMLInputElement>(".filter input");
const entries = all("[data-who]");
const boxes = all<HTMLInputElement>(".legend input");
const marks = all(".chart g[class]").filter(contestantOf);
const taskLinks = all<HTMLAnchorElement>("a[href^='tasks/'][href$='.html']");
const ownerOf = (box: Element) => contestantOf(box.closest("li") as Element) as string;

/** The address holds the picks, so that they can be linked to, and survive going back. */
function picks(): string[] {
  const asked = /^#pick=(.*)/.exec(location.hash)?.[1].split(",") ?? [];
  return [...new Set(boxes.map(ownerOf))].filter((contestant) => asked.includes(contestant));
}

function apply(): void {
  const picked = picks();
  const words = filter?.value.toLowerCase().split(/\s+/).filter(Boolean) ?? [];
  const shown = new Set<string | undefined>();
  const names = { all: new Set<string>(), shown: new Set<string>() };
  for (const entry of entries) {
    const [name, contestant] = [entry.dataset.who as string, contestantOf(entry)];
    const matches = words.every((word) => name.toLowerCase().includes(word));
    const isShown = matches && (picked.length === 0 || picked.includes(contestant ?? ""));
    // A legend keeps the others, so that they can be picked too.
    entry.hidden = entry.closest(".legend") ? !matches : !isShown;
    names.all.add(name);
    if (isShown) {
      shown.add(contestant);
      names.shown.add(name);
    }
  }
  for (const mark of marks) mark.classList.toggle("filtered", !shown.has(contestantOf(mark)));
  document.body.classList.toggle("few", shown.size <= MOST_BANDS);
  for (const box of boxes) box.checked = picked.includes(ownerOf(box));
  const neighbours = all(".ranking")
    .slice(0, 1)
    .flatMap((table) => [...table.querySelectorAll("tbody tr")].map(contestantOf))
    .filter((contestant) => picked.includes(contestant ?? ""))
    .map((contestant, index, ranked) => `${ranked[index - 1]} ${contestant}`);
  for (const gap of all("[data-pair]")) gap.hidden = !neighbours.includes(gap.dataset.pair as string);
  for (const output of all<HTMLOutputElement>(".filter output")) {
    output.value = words.length + picked.length > 0 ? `${names.shown.size} of ${names.all.size} shown` : "";
  }
  for (const button of all(".filter button")) button.hidden = picked.length === 0;
  for (const link of taskLinks) {
    link.hash = picked.length > 0 ? location.hash : "";
  }
}

function pick(contestants: readonly string[]): void {
  const [page] = location.href.split("#");
  history.replaceState(null, "", contestants.length > 0 ? `${page}#pick=${contestants.join(",")}` : page);
  apply();
}

for (const box of boxes) {
  box.hidden = false;
  box.addEventListener("change", () => {
    const others = picks().filter((contestant) => contestant !== ownerOf(box));
    pick(box.checked ? [...others, ownerOf(box)] : others);
  });
}
for (const element of all(".filter")) element.hidden = false;
document.querySelector(".filter button")?.addEventListener("click", () => pick([]));
filter?.addEventListener("input", apply);
// Going back to a page restores what was typed. A run's page has nothing to pick from.
if (entries.length > 0) for (const type of ["pageshow", "hashchange"]) addEventListener(type, apply);
