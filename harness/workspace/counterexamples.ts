import { lstatSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";
import { readSmallFile } from "../../base/small-file.js";

import { STATE_FOLDER } from "./layout.js";

const KEPT = 200;

const fileIn = (workspace: string) => join(workspace, STATE_FOLDER, "counterexamples.json");

/** The inputs on which earlier solutions were wrong, newest first. They are only hints, so damage loses them. */
export function rememberedCounterexamples(workspace: string): string[] {
  try {
    const file = readSmallFile(fileIn(workspace), { followLinks: false });
    const { inputs } = "bytes" in file ? JSON.parse(file.bytes.toString()) : { inputs: [] };
    return inputs.filter((input: unknown) => typeof input === "string").slice(0, KEPT);
  } catch {
    return [];
  }
}

/** The harness calls this on a folder that the agent controls, so it follows no link and tolerates any state. */
export function rememberCounterexample(workspace: string, input: string): void {
  try {
    if (lstatSync(join(workspace, STATE_FOLDER), { throwIfNoEntry: false })?.isDirectory() === false) return;
    const inputs = [...new Set([input, ...rememberedCounterexamples(workspace)])].slice(0, KEPT);
    writeAtomically(fileIn(workspace), `${JSON.stringify({ schema: 1, inputs })}\n`);
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}
