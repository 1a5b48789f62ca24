// How long draws and members take to make, to score and to prove, through the command line and from an empty cache.
// Usage: npm run bench -- draws [SEEDS] [FAMILY…]
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../base/package.js";
import { familyNames } from "../tasks/machinery/families/names.js";
import { loadFamily } from "../tasks/machinery/families/registry.js";
import { median, report } from "./support/report.js";

const [count = "3", ...named] = process.argv.slice(2);
const seeds = Array.from({ length: Number(count) }, (_, n) => `bench-${n + 1}`);

/** The targets are in seconds. */
async function groupsOf(family: string) {
  const sized = (size: string) => ({
    title: `${family}, ${size}`,
    tasks: seeds.map((seed) => `${family}:${size}:${seed}`),
  });
  return [
    { ...sized("small"), make: 4, prove: 2 },
    { ...sized("medium"), make: 30, prove: 20 },
    { ...sized("large"), make: undefined, prove: 120 },
    { title: `${family}, members`, tasks: (await loadFamily(family)).members, make: undefined, prove: 20 },
  ];
}

const groups = (await Promise.all((named.length > 0 ? named : familyNames()).map(groupsOf))).flat();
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
  for (const { title, tasks, make, prove } of groups) {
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
