// What a run's harness has to tell whoever works in the workspace. Each notice is a file, and is shown once.
import { existsSync, realpathSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";
import { readSmallFile } from "../../base/small-file.js";
import { entriesOf, inFolder, tolerantly } from "../agent/agent-folder.js";
import { STATE_FOLDER } from "./layout.js";

const NOTICES = `${STATE_FOLDER}/notices`;
const MOST_AT_ONCE = 100;

/** The harness calls this while the agent works, so it tolerates any state. `workspace` is a real path. */
export function leaveNotice(workspace: string, submission: number, text: string): void {
  const write = (folder: string) => writeAtomically(join(folder, `${submission}.txt`), text);
  try {
    inFolder(workspace, NOTICES, write, { create: true });
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}

/** Removes the notices that wait in a folder, which need not be a workspace, and gives them in order. */
export function takeNotices(workspace: string): string[] {
  if (!existsSync(join(workspace, NOTICES))) return [];
  const take = (folder: string) =>
    entriesOf(folder, MOST_AT_ONCE)
      .map(({ name }) => name)
      .filter((name) => /^\d+\.txt$/.test(name))
      .sort((a, b) => Number.parseInt(a, 10) - Number.parseInt(b, 10))
      .flatMap((name) => {
        const file = readSmallFile(join(folder, name), { followLinks: false });
        tolerantly(() => unlinkSync(join(folder, name)));
        return "bytes" in file ? [file.bytes.toString()] : [];
      });
  try {
    return inFolder(realpathSync.native(workspace), NOTICES, take) ?? [];
  } catch (error) {
    // A workspace that cannot be written stops no command.
    if (!codeOf(error)) throw error;
    return [];
  }
}
