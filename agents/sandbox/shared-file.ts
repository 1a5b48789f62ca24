import { realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { writeAtomically } from "../../base/files.js";
import { inFolder, tolerantly, vacate } from "../../harness/agent/agent-folder.js";
import type { SharedFile } from "../../harness/agent/sandbox.js";
import { clearHomePath, readLeftFile } from "../home-files.js";

/** Links a shared file into a home, and gives the function that takes it out once the agent is gone. */
export function linkShared({ file, at }: SharedFile, home: string): () => void {
  const root = realpathSync.native(home);
  symlinkSync(file, clearHomePath(root, at));
  return () =>
    inFolder(root, dirname(at), (folder) => {
      const link = join(folder, basename(at));
      // A CLI that saves by renaming may have replaced the link with the file's next version.
      const saved = readLeftFile(link);
      if (saved) tolerantly(() => writeAtomically(file, saved));
      vacate(link);
    });
}
