import { type Content, html } from "../../html.js";
import type { Site, SiteTask } from "../site.js";
import { recordOf, timingOf } from "../timings.js";
import { figureCell, speedUp, table } from "./parts.js";

export function timingSection({ timings }: Site, siteTask: SiteTask): Content {
  const [record, timing] = [recordOf(siteTask), timingOf(timings, siteTask)];
  if (!record || !timing) return null;
  const rows = timing.measured.map(
    ({ engine, log2SpeedUp, low, high, tooShort }) => html`<tr><th scope="row">${engine}</th>
      ${figureCell(tooShort ? ["too short to time", ""] : [speedUp(log2SpeedUp), `${speedUp(low)} to ${speedUp(high)}`])}
      ${figureCell([speedUp(record.point.score), ""])}</tr>\n`,
  );
  return html`<section id="timing"><h2>The record on a clock</h2>
    <p><a href="../runs/${record.run.name}.html">The record</a> beside the given, timed by the publisher on: ${timing.machine}.</p>
    ${table("Timings", ["Engine", ">Measured speed-up", ">By its score"], rows)}
    <p class="note caption">Intervals are at 95 %. No score depends on these figures, and an audit cannot confirm them.</p></section>`;
}
