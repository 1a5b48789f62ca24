import { join } from "node:path";
import { codeOf } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";
import { readSmallFile } from "../../base/small-file.js";

import { inFolder } from "../agent/agent-folder.js";
import { STATE_FOLDER } from "./layout.js";

const KEPT = 200;

const FILE = "counterexamples.json";

/** They are only hints, so damage loses them. */
function inputsIn(stateFolder: string): string[] {
  try {
    const file = readSmallFile(join(stateFolder, FILE), { followLinks: false });
    const { inputs } = "bytes" in file ? JSON.parse(file.bytes.toString()) : { inputs: [] };
    return inputs.filter((input: unknown) => typeof input === "string").slice(0, KEPT);
  } catch {
    return [];
  }
}

/** The inputs on which earlier solutions were wrong, newest first. */
export function rememberedCounterexamples(workspace: string): string[] {
  return inputsIn(join(workspace, STATE_FOLDER));
}

/** The harness calls this while the agent works, so it tolerates any state. `workspace` is a real path. */
export function rememberCounterexample(workspace: string, input: string): void {
  const write = (folder: string) => {
    const inputs = [...new Set([input, ...inputsIn(folder)])].slice(0, KEPT);
    writeAtomically(join(folder, FILE), `${JSON.stringify({ schema: 1, inputs })}\n`);
  };
  try {
    inFolder(workspace, STATE_FOLDER, write, { create: true });
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}
