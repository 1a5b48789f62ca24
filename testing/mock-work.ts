import { existsSync, readFileSync } from "node:fs";
import { runPath } from "../harness/run/folder.js";
import { colorHexWat } from "./color-hex-solutions.js";
import { DUMMY_KEY } from "./isolated.js";
import type { Step } from "./mock-model/mock-model.js";
import { until } from "./run-rig.js";

/** Markup and terminal codes, which whoever shows a transcript must keep as text. */
export const UNRULY_TEXT = "Second: <script>alert(1)</script> \x1b[2J\x1b[31mred";

/**
 * A scripted model that reasons, submits twice, prints its key and finishes. `folder` gives the run's. A real model
 * takes seconds to reply, so this one at least lets the harness read the last command's output.
 */
export function mockWork(folder: () => string): Step[] {
  const save = (padding: number, mark: string) =>
    `cat > draft <<'END'\n${colorHexWat({ padding })}END\nsleep 0.3; mv draft solution.wat; echo ${mark}-$((6 * 7))`;
  const after = (text: string) => () =>
    until(() => {
      const path = runPath(folder(), "messages");
      return existsSync(path) && readFileSync(path, "utf8").includes(text);
    });
  return [
    { reasoning: "Try the simple thing.", text: "First.", shell: save(0, "first") },
    { text: UNRULY_TEXT, shell: save(3, "second"), after: after("first-42") },
    { text: "Third.", shell: `echo ${DUMMY_KEY} | tee key.txt; jbench grade --json`, until: "moduleSha256" },
    { text: "Done." },
  ];
}
