// Runs in the browser, on every page: tooltips, and which run or submission a pointer on a chart means.

/** In pixels: how far from a mark a pointer still means it, and how much a dot is preferred to a line. */
const REACH = 24;
const DOT_RADIUS = 4;

const contestantOf = (element?: Element | null) => /^c\d+/.exec(element?.getAttribute("class") ?? "")?.[0];

/** The corners of a line of steps. */
function cornersOf(line: Element): [number, number][] {
  let [x, y] = [0, 0];
  return [...(line.getAttribute("d") ?? "").matchAll(/([MLHV])([^A-Z]+)/g)].map(([, command, numbers]) => {
    const [first, second] = numbers.split(",").map(Number);
    [x, y] = command === "H" ? [first, y] : command === "V" ? [x, first] : [first, second];
    return [x, y];
  });
}

function distanceTo(mark: SVGGraphicsElement, { clientX, clientY }: MouseEvent): number {
  const toScreen = mark.getScreenCTM() as DOMMatrix;
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toScreen.inverse());
  if (mark instanceof SVGCircleElement) {
    return Math.hypot(mark.cx.baseVal.value - x, mark.cy.baseVal.value - y) * toScreen.a - DOT_RADIUS;
  }
  const outside = (value: number, a: number, b: number) =>
    Math.max(0, Math.min(a, b) - value, value - Math.max(a, b));
  const distances = cornersOf(mark).map(([toX, toY], index, corners) => {
    const [fromX, fromY] = corners[Math.max(0, index - 1)];
    return Math.hypot(outside(x, fromX, toX), outside(y, fromY, toY));
  });
  return Math.min(...distances) * toScreen.a;
}

/** Marks overlap, and a browser would take the topmost. This is the link of the nearest. */
function nearestLink(event: MouseEvent): Element | undefined {
  const chart = event.target instanceof Element ? event.target.closest(".chart") : null;
  let [nearest, least]: [Element | undefined, number] = [undefined, REACH];
  for (const mark of chart?.querySelectorAll<SVGGraphicsElement>("a > circle, [data-href]") ?? []) {
    const distance = mark.closest(".filtered") ? Infinity : distanceTo(mark, event);
    if (distance < least) [nearest, least] = [mark, distance];
  }
  const href = nearest?.getAttribute("data-href") ?? nearest?.parentElement?.getAttribute("href");
  return [...(chart?.querySelectorAll("a") ?? [])].find((link) => link.getAttribute("href") === href);
}

const tip = document.getElementById("tip") as HTMLElement;

function showTip(target: Element | null): void {
  const text = target?.getAttribute("data-tip") ?? target?.getAttribute("aria-label");
  tip.hidden = !text;
  if (!target || !text) return;
  tip.textContent = text;
  tip.style.left = "0";
  const box = target.getBoundingClientRect();
  const furthest = document.documentElement.clientWidth - tip.offsetWidth - 8;
  const left = Math.max(8, Math.min(box.left + (box.width - tip.offsetWidth) / 2, furthest));
  tip.style.left = `${scrollX + left}px`;
  tip.style.top = `${scrollY + box.top - tip.offsetHeight - 8}px`;
}

const marks = [...document.querySelectorAll(".chart g[class]")].filter(contestantOf);
let attended: Element | null = null;

function attendTo(target: EventTarget | null): void {
  const element = target instanceof Element ? target.closest(".chart a, [data-tip], .legend li") : null;
  if (element === attended) return;
  attended?.classList.remove("attended");
  attended = element;
  element?.classList.add("attended");
  showTip(element);
  // Once some are picked, the picks decide what stands out.
  const isPicking = document.querySelector(".legend :checked");
  const contestant = isPicking ? undefined : contestantOf(element?.closest(".chart g[class], .legend li"));
  for (const mark of marks) {
    mark.classList.toggle("faded", contestant !== undefined && contestantOf(mark) !== contestant);
  }
}

// A click reports whole pixels, and a browser moves a tap towards what it takes for the target.
let pressed: PointerEvent | undefined;
addEventListener("pointerdown", (event) => {
  pressed = event;
});
addEventListener("click", (event) => {
  // Only a click that a pointer made has a count.
  const link = event.detail > 0 && pressed && nearestLink(pressed);
  if (!link || link.contains(event.target as Node)) return;
  event.preventDefault();
  const { ctrlKey, metaKey, shiftKey } = event;
  link.dispatchEvent(new MouseEvent("click", { bubbles: true, ctrlKey, metaKey, shiftKey }));
});
addEventListener("pointermove", (event) => attendTo(nearestLink(event) ?? event.target));
addEventListener("focusin", (event) => attendTo(event.target));
addEventListener("change", () => attendTo(null));
addEventListener("keydown", (event) => event.key === "Escape" && attendTo(null));

// A chart's dots, or a list of submissions, are one stop for Tab. The arrow keys move within it.
for (const group of document.querySelectorAll(".chart, .submissions .scroll")) {
  const links = [...group.querySelectorAll<HTMLElement>("a")];
  if (links.length === 0) continue;
  const stopAt = (stop: Element) => {
    for (const link of links) link.tabIndex = link === stop ? 0 : -1;
  };
  group.removeAttribute("tabindex");
  stopAt(links[0]);
  group.addEventListener(
    "focusin",
    ({ target }) => links.includes(target as HTMLElement) && stopAt(target as Element),
  );
  group.addEventListener("keydown", (event) => {
    const open = links.filter((link) => !link.closest(".filtered"));
    const at = open.indexOf(event.target as HTMLElement);
    const moves = {
      ArrowLeft: at - 1,
      ArrowUp: at - 1,
      ArrowRight: at + 1,
      ArrowDown: at + 1,
      Home: 0,
      End: open.length - 1,
    };
    const { key, altKey, metaKey } = event as KeyboardEvent;
    if (!Object.hasOwn(moves, key) || altKey || metaKey) return;
    event.preventDefault();
    open[moves[key as keyof typeof moves]]?.focus();
  });
}
