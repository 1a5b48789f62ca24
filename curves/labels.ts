import { idFrom } from "../tasks/machinery/families/names.js";
import type { Curve } from "./curve.js";

const UNSHOWN = /[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}\u2028\u2029]/gu;

const codeOf = (char: string): string => `\\u{${(char.codePointAt(0) as number).toString(16)}}`;

/** One line that is safe in a terminal and valid in XML: what would not show as itself becomes its code. */
export function oneLine(text: string): string {
  return text.replace(UNSHOWN, codeOf);
}

/** The same for a text of many lines, whose tabs and line ends stay. */
export function visible(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(UNSHOWN, (char) => ("\n\t".includes(char) ? char : codeOf(char)));
}

export function shorten(text: string, length: number): string {
  const chars = [...text];
  return chars.length <= length ? text : `${chars.slice(0, length - 1).join("")}…`;
}

export function plural(count: number, noun: string): string {
  return `${count.toLocaleString("en-US")} ${noun}${count === 1 ? "" : "s"}`;
}

export type Contestant = Pick<Curve, "agent" | "model" | "effort" | "submitter" | "displayName">;

export function contestantKey({ agent, model, effort, submitter }: Contestant): string {
  return JSON.stringify([agent, model, effort, submitter]);
}

export function contestantLabel({ agent, model, effort, submitter, displayName }: Contestant): string {
  const name = displayName ?? [agent, model, effort].filter(Boolean).join(" · ");
  return oneLine(submitter === null ? name : `${name} (from ${submitter})`);
}

export type TaskVersion = Pick<Curve, "task" | "taskVersion" | "taskDigest" | "family">;

/** "8 tasks", or of a protocol's draws "6 families". */
export function countOf(tasks: readonly TaskVersion[]): string {
  if (!tasks[0]?.family) return plural(tasks.length, "task");
  const { size } = new Set(tasks.map(({ family }) => family));
  return size === 1 ? "1 family" : `${size} families`;
}

/** As `taskLabel`, but a protocol's draw goes by its family. */
export function subjectLabel(task: TaskVersion, others: readonly TaskVersion[] = []): string {
  return task.family ?? taskLabel(task, others);
}

/** "int-print@1", with the start of its digest if one of `others` has that name and another digest. */
export function taskLabel(task: TaskVersion, others: readonly TaskVersion[] = []): string {
  const isAmbiguous = others.some(
    (other) =>
      other.task === task.task &&
      other.taskVersion === task.taskVersion &&
      other.taskDigest !== task.taskDigest,
  );
  return oneLine(
    `${idFrom(task.task, task.taskVersion)}${isAmbiguous ? `-${task.taskDigest.slice(0, 8)}` : ""}`,
  );
}
