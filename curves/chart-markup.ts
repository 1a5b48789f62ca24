import { Markup } from "./html.js";

/** linkedom escapes only the quotes in an attribute. */
export function inAttribute(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}

/** Makes what Plot drew fit for a page: small, without styles of its own, and sensible when read aloud. */
export function finishChart(svg: Element): Markup {
  // Plot's own style sheet assumes a white page, and a page's content policy refuses it.
  svg.querySelector("style")?.remove();
  for (const name of ["class", "font-family"]) svg.removeAttribute(name);
  svg.setAttribute("font-size", "12");
  // Plot names its groups of marks for its own use. Read aloud, those names are noise.
  for (const group of svg.querySelectorAll("g[aria-label]")) group.removeAttribute("aria-label");
  // A link's name belongs on the link. Its dot is only a picture.
  for (const dot of svg.querySelectorAll("a > circle")) {
    dot.parentElement?.setAttribute("aria-label", dot.getAttribute("aria-label") ?? "");
    dot.removeAttribute("aria-label");
  }
  for (const dot of svg.querySelectorAll("circle[aria-label]")) {
    dot.setAttribute("data-tip", dot.getAttribute("aria-label") ?? "");
  }
  // A run's line leads where its dot does, so the dot is the only link, and the line just names it.
  for (const line of svg.querySelectorAll("a > path")) {
    line.setAttribute("data-href", line.parentElement?.getAttribute("href") ?? "");
    line.parentElement?.replaceWith(line);
  }
  for (const element of svg.querySelectorAll("[d], [transform], [cx], [x1]")) {
    for (const name of ["d", "transform", "cx", "cy", "x1", "x2", "y1", "y2"]) {
      const value = element.getAttribute(name)?.replace(/(\.\d)\d+/g, "$1");
      if (value) element.setAttribute(name, name === "d" ? withStraightMoves(value) : value);
    }
  }
  return new Markup(svg.outerHTML);
}

/** Steps run level or upright, so one coordinate says all. */
function withStraightMoves(path: string): string {
  let [lastX, lastY] = ["", ""];
  return path.replace(/([ML])([^A-Z,]+),([^A-Z,]+)/g, (whole, command, x, y) => {
    const [isLevel, isUpright] = [y === lastY, x === lastX];
    [lastX, lastY] = [x, y];
    if (command === "M" || !(isLevel || isUpright)) return whole;
    return isLevel ? (isUpright ? "" : `H${x}`) : `V${y}`;
  });
}
