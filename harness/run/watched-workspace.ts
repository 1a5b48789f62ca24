import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { OUTBOX, readWorkspace, STATE_FOLDER } from "../workspace/layout.js";
import { lockFolder } from "./lock.js";

/**
 * Has `jbench grade` leave copies in an ordinary workspace while `work` goes on. If that fails the copies
 * stay, for a resume to find.
 */
export async function withOutbox(workspace: string, work: () => Promise<void>): Promise<void> {
  const { folder } = readWorkspace(workspace);
  mkdirSync(join(folder, OUTBOX), { recursive: true });
  // Two watchers would take each other's copies.
  const unlock = await lockFolder(join(folder, STATE_FOLDER));
  try {
    await work();
    rmSync(join(folder, OUTBOX), { recursive: true, force: true });
  } finally {
    unlock();
  }
}
