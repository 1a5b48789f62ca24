import { rmdirSync, unlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { entriesOf, holdFolder, inFolder, tolerantly } from "../agent/agent-folder.js";
import { OUTBOX, STATE_FOLDER } from "../workspace/layout.js";
import { lockFolder } from "./lock.js";

/** The run has taken the copies, so only strays are left. */
const MOST_STRAYS = 1000;

/**
 * Has `jbench grade` leave copies in an ordinary workspace, a real path, while `work` goes on. If that fails the
 * copies stay, for a resume to find.
 */
export async function withOutbox(workspace: string, work: () => Promise<void>): Promise<void> {
  holdFolder(workspace, OUTBOX, { create: true })?.release();
  const state = holdFolder(workspace, STATE_FOLDER);
  const label = join(workspace, STATE_FOLDER);
  if (!state) {
    throw new UsageError(`${label} is missing, or is a link or a file. Make it a folder, and try again.`);
  }
  try {
    // Two watchers would take each other's copies.
    const unlock = await lockFolder(state.path, label);
    try {
      await work();
      inFolder(workspace, OUTBOX, (outbox) => {
        for (const { name } of entriesOf(outbox, MOST_STRAYS))
          tolerantly(() => unlinkSync(join(outbox, name)));
      });
      tolerantly(() => rmdirSync(join(state.path, basename(OUTBOX))));
    } finally {
      unlock();
    }
  } finally {
    state.release();
  }
}
