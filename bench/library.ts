// How many distinct submissions a second the library grades, and whether its memory stays flat.
// Usage: npm run bench -- library [--proofs]. With --proofs it also proves one submission a language.
import { readFileSync } from "node:fs";
import { packageFile } from "../base/package.js";
import { createPool, type GradeRequest, taskPrompt } from "../index.js";
import { colorHexWat } from "../testing/color-hex-solutions.js";
import { report } from "./support/report.js";

const IN_FLIGHT = 8;
const HEADLINE = "int-print";

const pool = await createPool({ cache: null });
let serial = 1000;

async function rate(count: number, make: (serial: number) => GradeRequest): Promise<number> {
  const modules = new Set<string | null>();
  let started = 0;
  const startedAt = performance.now();
  const lane = async () => {
    while (started++ < count) {
      const result = await pool.grade(make(serial++));
      if (result.score === null) throw new Error(result.feedback);
      modules.add(result.moduleSha256);
    }
  };
  await Promise.all(Array.from({ length: IN_FLIGHT }, lane));
  if (modules.size !== count) throw new Error("The modules were not distinct.");
  return count / ((performance.now() - startedAt) / 1000);
}

const megabytes = () => process.memoryUsage.rss() / 2 ** 20;
const wat = (number: number): GradeRequest => ({
  task: "color-hex",
  language: "wat",
  source: colorHexWat({ serial: number }),
  quick: true,
});

// The engine's heaps grow to their working size during the first thousand, so the second is the baseline.
const peaks: number[] = [];
for (const thousand of ["first", "second", "third"]) {
  let peak = 0;
  const sampler = setInterval(() => {
    peak = Math.max(peak, megabytes());
  }, 100);
  const perSecond = await rate(1000, wat).finally(() => clearInterval(sampler));
  report(`color-hex, WAT, the ${thousand} 1,000 quick grades`, perSecond, "a second", { atLeast: 10 });
  report("  peak memory", peak, "MB");
  peaks.push(peak);
}
report("Peak memory in the third thousand against the second", peaks[2] / peaks[1], "×", { atMost: 1.1 });

// An export that nothing calls makes each module distinct.
const given = (await taskPrompt(HEADLINE)).source;
const plain = readFileSync(packageFile("tasks", HEADLINE, "v1/plain.c"), "utf8");
const sources = {
  as: (number: number) => `${given}\nexport function serial(): i32 { return ${number}; }`,
  c: (number: number) =>
    `${plain}\n__attribute__((export_name("serial"))) int serial(void) { return ${number}; }`,
};
for (const language of ["as", "c"] as const) {
  const what = `${HEADLINE}, ${language === "as" ? "the given in AssemblyScript" : "the plain start in C"}`;
  const request = (quick: boolean) => (number: number) => ({
    task: HEADLINE,
    language,
    source: sources[language](number),
    quick,
  });
  await rate(2, request(true));
  report(`${what}, quick`, await rate(40, request(true)), "a second");
  if (process.argv.includes("--proofs"))
    report(`${what}, proven`, 3600 * (await rate(1, request(false))), "an hour");
}
await pool.close();
