// The time from a saved edit to the score, for every task and language.
// Usage: npm run bench -- quick-grade [EDITS] [TASK…]
import { spawn } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../base/package.js";
import { createWorkspace } from "../harness/workspace/workspace.js";
import { loadTask, officialTasks } from "../tasks/machinery/load.js";
import { median, report } from "./support/report.js";

/** `cold` is the target when no compiler is warm, as for the first grade of the day. */
const LANGUAGES = [
  { language: "as", title: "AssemblyScript", comment: "//", warm: 1, cold: 3 },
  { language: "wat", title: "WAT", comment: ";;", warm: 0.5, cold: 1 },
  { language: "c", title: "C", comment: "//", warm: 0.5, cold: undefined },
] as const;
const COLD_EDITS = 3;

const [edits = "5", ...names] = process.argv.slice(2);
const root = mkdtempSync(join(tmpdir(), "jbench-"));
// The warm compiler's socket goes with this folder, and that ends the compiler.
const env = { ...process.env, TMPDIR: root, JBENCH_CACHE: join(root, "cache") };

/** Seconds until Node, started with `args`, prints a score, or else until it ends. */
function secondsTo(args: string[], warm = true): Promise<number> {
  const start = performance.now();
  let scored: number | undefined;
  const child = spawn(process.execPath, args, {
    env: { ...env, JBENCH_WARM: warm ? "1" : "0" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  child.stdout.on("data", (text) => {
    if (`${text}`.includes(": score ")) scored ??= performance.now();
  });
  return new Promise((resolve, reject) => {
    child.on("close", (status) => {
      if (status === 0) resolve(((scored ?? performance.now()) - start) / 1000);
      else reject(new Error(`node ${args.join(" ")} ended with ${status}.`));
    });
  });
}

let editCount = 0;
try {
  for (const task of names.length ? names.map(loadTask) : officialTasks()) {
    for (const { language, title, comment, warm, cold } of LANGUAGES) {
      const folder = join(root, `${task.name}-${language}`);
      const { source, start } = await createWorkspace(task, folder, { language });
      // Any change of the text is compiled anew, and no screen is ever cached.
      const editAndGrade = (isWarm: boolean) => {
        appendFileSync(join(folder, source.name), `${comment} edit ${++editCount}\n`);
        return secondsTo([packageFile("dist/cli/main.js"), "grade", folder, "--quick"], isWarm);
      };

      await editAndGrade(true);
      const times: Record<"warm" | "cold" | "bare", number[]> = { warm: [], cold: [], bare: [] };
      for (let edit = 0; edit < Number(edits); edit++) {
        times.bare.push(await secondsTo(["-e", "0"]));
        times.warm.push(await editAndGrade(true));
        if (cold && edit < COLD_EDITS) times.cold.push(await editAndGrade(false));
      }
      const name = `${task.name}, ${title} (${start})`;
      const multiple = (seconds: number[]) =>
        `s, ${(median(seconds) / median(times.bare)).toFixed(1)} × node -e 0`;
      report(name, median(times.warm), multiple(times.warm), { atMost: warm });
      if (cold) report(`${name}, cold`, median(times.cold), multiple(times.cold), { atMost: cold });
    }
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
