// How long a block task takes to make, to score and to prove, through the command line and from an empty cache.
// Usage: npm run bench -- blocks [SEEDS]
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../base/package.js";
import { median, report } from "./support/report.js";

const seeds = Array.from({ length: Number(process.argv[2] ?? 3) }, (_, n) => `bench-${n + 1}`);
const drawsOf = (size: string) => seeds.map((seed) => `texture-decode:${size}:${seed}`);
/** In seconds. */
const GROUPS = [
  { title: "small", tasks: drawsOf("small"), make: 4, prove: 2 },
  { title: "medium", tasks: drawsOf("medium"), make: 30, prove: 20 },
  { title: "large", tasks: drawsOf("large"), make: undefined, prove: 120 },
  { title: "bc7-decode", tasks: ["bc7-decode"], make: undefined, prove: 20 },
];
const EDITS = 3;
const TELL_MEMORY = `data:text/javascript,import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.error("peak KiB", process.resourceUsage().maxRSS))`;

const root = mkdtempSync(join(tmpdir(), "jbench-"));
// The warm compiler's socket goes with this folder, and that ends the compiler.
const env = { ...process.env, TMPDIR: root, JBENCH_CACHE: join(root, "cache") };
let peakMegabytes = 0;

function secondsOf(...args: string[]): number {
  const start = performance.now();
  const command = ["--import", TELL_MEMORY, packageFile("dist/cli/main.js"), ...args];
  const { status, stdout, stderr } = spawnSync(process.execPath, command, { env, encoding: "utf8" });
  if (status !== 0) throw new Error(`jbench ${args.join(" ")} ended with ${status}.\n${stdout}${stderr}`);
  peakMegabytes = Math.max(peakMegabytes, Number(/peak KiB (\d+)/.exec(stderr)?.[1]) / 1024);
  return (performance.now() - start) / 1000;
}

function secondsToScore(folder: string, file: string, comment: string): number {
  const times = Array.from({ length: 1 + EDITS }, () => {
    appendFileSync(join(folder, file), `${comment} ${performance.now()}\n`);
    return secondsOf("grade", folder, "--quick");
  });
  return median(times.slice(1));
}

try {
  report("jbench --version", median(seeds.map(() => secondsOf("--version"))), "s");
  for (const { title, tasks, make, prove } of GROUPS) {
    const times = tasks.map((task, n) => {
      const [script, text] = ["as", "wat"].map((language) => join(root, `${title}-${n}-${language}`));
      const made = secondsOf("init", task, script);
      secondsOf("init", task, text, "--lang", "wat");
      const scored = {
        as: secondsToScore(script, "solution.ts", "//"),
        wat: secondsToScore(text, "solution.wat", ";;"),
      };
      return { made, ...scored, proven: secondsOf("grade", script) };
    });
    const show = (what: string, key: keyof (typeof times)[0], atMost?: number) => {
      const values = times.map((each) => each[key]);
      report(
        `${title}, ${what}`,
        Math.max(...values),
        `s at worst, median ${median(values).toFixed(2)}`,
        atMost ? { atMost } : undefined,
      );
    };
    show("made and certified", "made", make);
    show("edit to score, AssemblyScript", "as", 1);
    show("edit to score, WAT", "wat", 1);
    show("the given's full grade", "proven", prove);
  }
  report("Peak memory, without the compiler's process", peakMegabytes, "MB", { atMost: 1000 });
} finally {
  rmSync(root, { recursive: true, force: true });
}
