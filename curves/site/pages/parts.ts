import { kindOf } from "../../../tasks/machinery/kinds.js";
import type { Task } from "../../../tasks/machinery/task.js";
import { formatDollars, formatTokens } from "../../axis.js";
import type { Figure } from "../../compare/words.js";
import type { AsideTag, Spent } from "../../curve.js";
import { type Content, html, type Markup } from "../../html.js";
import { type Contestant, oneLine } from "../../labels.js";
import type { SiteRun } from "../site.js";

export const LANE_NOTES: Record<AsideTag, string> = {
  invalid: "Something went wrong in these runs, so they count nowhere.",
  unfinished: "These runs did not finish.",
  scripted: "A script made these runs. They are no model's results.",
  human: "People made these runs, with whatever tools they liked.",
  "plain-start": "These runs began from a plain version, below 0, and not from the given.",
  "warm-up": "A warm-up task has a plain given, so it is easy to beat.",
  member: "These tasks are real formats, of the families that fresh draws come from.",
  "fresh-draw": "These tasks were drawn from a seed.",
  "other-seed": "These runs were not drawn from this site's seed, so they are not ranked.",
  "custom-task": "These tasks are not among those that jbench ships.",
};

/** A table that scrolls sideways on a narrow screen, also by keyboard. A title that starts with ">" is set right. */
export function table(label: string, titles: readonly Content[], rows: Content, className = ""): Markup {
  const heads = titles.map((title) =>
    typeof title === "string" && title.startsWith(">")
      ? html`<th class="n" scope="col">${title.slice(1)}</th>`
      : html`<th scope="col">${title}</th>`,
  );
  return html`<div class="scroll ${className}" role="region" aria-label="${label}" tabindex="0"><table>
    <thead><tr>${heads}</tr></thead>
    <tbody>${rows}</tbody></table></div>`;
}

export function figureCell([value, interval]: Figure): Markup {
  return html`<td class="n">${value}${interval && html` <small>${interval}</small>`}</td>`;
}

/** The model first, since that is what readers look for. */
export function contestantName({ agent, model, effort, submitter, displayName }: Contestant): Markup {
  const parts = displayName === null ? [model && agent, effort] : [agent, model, effort];
  const rest = [...parts, submitter && `from ${submitter}`].filter(Boolean).join(" · ");
  return html`<span class="who"><b>${oneLine(displayName ?? (model || agent))}</b> <small>${oneLine(rest)}</small></span>`;
}

/** "1.2M tokens · $3.40", without what is unknown. */
export function describeUse({ tokens, costUsd }: Pick<Spent, "tokens" | "costUsd">): string {
  const parts = [
    tokens !== null && `${formatTokens(tokens)} tokens`,
    costUsd !== null && formatDollars(costUsd),
  ];
  return parts.filter(Boolean).join(" · ");
}

/** The unit of a module's cost, which on a page must not be taken for money. */
export function costUnit({ definition }: Task): string {
  return `weighted instructions a ${kindOf(definition).unit}`;
}

export function downloads(files: readonly (readonly [name: string, href: string])[]): Markup {
  return html`<span class="downloads">${files.map(([name, href]) => html`<a href="${href}" download>${name}</a> `)}</span>`;
}

export function badges({ curve, copy }: SiteRun): Markup[] {
  return [...curve.lane, ...(copy ? ["same module as an earlier run"] : [])].map(
    (tag) => html`<span class="badge${tag === "invalid" && " bad"}">${tag}</span> `,
  );
}

export function facts(
  items: readonly (readonly [name: string, value: Content])[],
  className: string,
): Markup {
  const shown = items.filter(([, value]) => value !== null && value !== false);
  return html`<dl class="${className}">${shown.map(([name, value]) => html`<div><dt>${name}</dt><dd>${value}</dd></div>`)}</dl>`;
}

export function notice(content: Content): Markup {
  return html`<p class="notice">${content}</p>`;
}

/** Hidden until the page's script has made it work. */
export const FILTER = html`<div class="filter" hidden>
  <input type="search" aria-label="Filter" placeholder="Filter by model or agent" autocomplete="off">
  <output></output><button type="button" hidden>Show all</button></div>`;

export function speedUp(score: number): string {
  return `${(2 ** score).toFixed(2)}×`;
}
