import { transcriptFiles } from "../../../harness/run/read-transcript.js";
import { type Content, html } from "../../html.js";
import type { SiteRun } from "../site.js";
import { downloads } from "./parts.js";
import { dataFolderOf } from "./submission-data.js";
import type { TranscriptIndex } from "./transcript-data.js";

/** The frame that the page's script fills, a piece at a time. */
export function transcriptSection({ run, transcripts }: SiteRun, index: TranscriptIndex | null): Content {
  if (!index) {
    const wasRecorded = transcriptFiles(run).some(({ bytes }) => bytes > 0);
    return wasRecorded && html`<section><h2>Transcript</h2><p>It was not published.</p></section>`;
  }
  return html`<section id="transcript" data-index="${JSON.stringify(index)}"><h2>Transcript</h2>
    <form class="search" role="search" hidden>
    <input type="search" aria-label="Search the transcript" placeholder="Search" autocomplete="off">
    <button value="next">Next</button><button value="previous">Previous</button><output></output></form>
    <div class="transcript" role="region" aria-label="Transcript" tabindex="0">
    <noscript>Showing it needs JavaScript.</noscript>
    <button type="button" value="earlier" hidden>Show earlier</button><div class="pieces"></div>
    <button type="button" value="later" hidden>Show later</button></div>
    <p class="note caption"><span>${!run.messages && "This run kept only its agent's raw output, without times."}</span>
    ${downloads(transcripts.map(({ name }) => [name, `${dataFolderOf(run)}/${name}`]))}</p></section>`;
}
