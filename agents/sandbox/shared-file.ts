import { existsSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { writeAtomically } from "../../base/files.js";
import type { SharedFile } from "../../harness/agent/sandbox.js";
import { clearHomePath, readLeftFile } from "../home-files.js";

/** Links a shared file into a home, and gives the function that takes it out once the agent is gone. */
export function linkShared({ file, at }: SharedFile, home: string): () => void {
  const link = clearHomePath(realpathSync(home), at);
  symlinkSync(file, link);
  const folder = dirname(link);
  return () => {
    // If the agent has made the folder a link, the path now leads to somebody else's file.
    if (!existsSync(folder) || realpathSync(folder) !== folder) return;
    // A CLI that saves by renaming may have replaced the link with the file's next version.
    const saved = readLeftFile(link);
    if (saved) writeAtomically(file, saved);
    rmSync(link, { force: true, recursive: true });
  };
}
