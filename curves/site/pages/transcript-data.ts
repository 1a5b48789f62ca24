import { formatDuration } from "../../../base/format.js";
import { readTranscript, type TranscriptEntry } from "../../../harness/run/read-transcript.js";
import { oneLine, visible } from "../../labels.js";
import type { SiteRun } from "../site.js";

export interface ShownEntry extends Pick<TranscriptEntry, "kind" | "text" | "submission"> {
  /** Who speaks, or which tool. */
  title: string;
  /** Empty if none was recorded. */
  time: string;
}

export interface TranscriptIndex {
  /** A piece's path in the site is this, its number from 0, and ".js". */
  prefix: string;
  pieces: number;
  /** By a submission's number, the piece that it stands in. The start is in the first. */
  pieceOf: number[];
}

/** A page shows a piece at once. Smaller ones would open sooner, and make more files. */
const PIECE_CHARS = 400_000;
/** What an entry costs a page besides its text. */
const ENTRY_CHARS = 200;

const TITLES: Record<TranscriptEntry["kind"], string> = {
  prompt: "Prompt",
  message: "Agent",
  reasoning: "Reasoning",
  command: "Command",
  output: "Output",
  submission: "Submission",
  note: "Note",
};

function shown({ kind, text, tool, subagent, submission, activeSeconds }: TranscriptEntry): ShownEntry {
  return {
    kind,
    title: oneLine([subagent && "Subagent", TITLES[kind], tool].filter(Boolean).join(" · ")),
    time: activeSeconds === null ? "" : formatDuration(activeSeconds),
    text: visible(text),
    submission,
  };
}

/** Gives `write` each piece. They are scripts, since a page on file:// can fetch nothing else. */
export function writeTranscript(
  { run, transcripts }: Pick<SiteRun, "run" | "transcripts">,
  write: (path: string, piece: string) => void,
): TranscriptIndex | null {
  if (!transcripts.some(({ bytes }) => bytes > 0)) return null;
  const index: TranscriptIndex = { prefix: `assets/transcripts/${run.name}/`, pieces: 0, pieceOf: [0] };
  let [entries, chars] = [[] as ShownEntry[], 0];
  const flush = () => {
    // Without "<", no host that guesses at types can take a piece for a page.
    const json = JSON.stringify(entries).replaceAll("<", "\\u003c");
    write(`${index.prefix}${index.pieces}.js`, `document.currentScript.entries = ${json};\n`);
    index.pieces += 1;
    [entries, chars] = [[], 0];
  };
  for (const entry of readTranscript(run)) {
    if (chars >= PIECE_CHARS) flush();
    if (entry.submission !== undefined) index.pieceOf[entry.submission] = index.pieces;
    entries.push(shown(entry));
    chars += entries[entries.length - 1].text.length + ENTRY_CHARS;
  }
  flush();
  return index;
}
