// What a trainer gets from one server, on small draws of all families. It needs Linux, and starts a Redis of its own.
// Usage: npm run bench -- training [N] [PART...]. N is the number of proven grades, by default 2,000. The parts are
// grades, fairness and redis, by default all. The last two compare batches of N / 16 grades.
import { mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createPool, type Edit, type GradeRequest, type GradingPool, type PromptResult } from "../index.js";
import { familyNames } from "../tasks/machinery/families/names.js";
import { DEAR_COLOR_HEX, ENDLESS_COMPILE } from "../testing/dear-solutions.js";
import { startWorker, TestRedis } from "../testing/redis.js";
import { usageOf } from "./support/process-tree.js";
import { report } from "./support/report.js";

const ENVIRONMENTS = 64;
const PARTS = ["grades", "fairness", "redis"];
/** Above what the draws take. It is less than 2,000 grades write, so that the limit has work to do. */
const CACHE_ROOM_MB = 16;

const [countText = "2000", ...named] = process.argv.slice(2);
if (!/^[1-9]\d*$/.test(countText) || named.some((part) => !PARTS.includes(part))) {
  console.error(`Usage: npm run bench -- training [N] [${PARTS.join(" | ")}]...`);
  process.exit(2);
}
const count = Number(countText);
const families = familyNames();
const batch = Math.max(Math.ceil(count / 16), families.length);
const cache = mkdtempSync(join(tmpdir(), "jbench-training-"));
process.on("exit", () => rmSync(cache, { recursive: true, force: true }));
const pool = await createPool({ cache });

async function secondsFor(work: () => Promise<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return (performance.now() - startedAt) / 1000;
}

/** Each environment waits for one answer before it asks again. */
function inEnvironments(total: number, step: (index: number) => Promise<unknown>): Promise<number> {
  let started = 0;
  const environment = async () => {
    while (started < total) await step(started++);
  };
  return secondsFor(() => Promise.all(Array.from({ length: ENVIRONMENTS }, environment)));
}

let serial = 2;

/** Puts a trap that never springs at the top of `run`, with a new constant. So the code differs, and no cache has it. */
function distinctEdit(
  source: string,
  condition = (_input: string) => `load<u32>(MARK) == ${serial++}`,
): Edit {
  const [old, input] = /export function run\(\s*(\w+)[^{]*\{/.exec(source) as string[];
  return {
    old,
    new: `const MARK = memory.data<u32>([1]);\n${old}\n  if (${condition(input)}) unreachable();`,
  };
}

const modules = new Set<string | null>();

async function gradeEdit(on: GradingPool, { task, source }: PromptResult): Promise<void> {
  const result = await on.grade({ task, source, edit: distinctEdit(source) });
  if (result.verdict !== "proven") throw new Error(`${task}: ${result.feedback}`);
  if (modules.has(result.moduleSha256)) throw new Error(`${task}: the modules were not distinct.`);
  modules.add(result.moduleSha256);
}

function cacheMegabytes(): number {
  const files = readdirSync(cache, { recursive: true, encoding: "utf8" });
  const blocks = files.map((file) => statSync(join(cache, file), { throwIfNoEntry: false })?.blocks ?? 0);
  return blocks.reduce((sum, more) => sum + more, 0) / 2048;
}

async function openDraws(): Promise<PromptResult[]> {
  // These load the compilers and the families, which a server does once.
  const { draws: first } = await pool.draws({ split: "test", count: families.length });
  await Promise.all(first.map((task) => pool.prompt({ task })));
  const { draws } = await pool.draws({ count: Math.min(batch, ENVIRONMENTS) });
  const prompts: PromptResult[] = [];
  const seconds = await inEnvironments(draws.length, async (index) => {
    prompts[index] = await pool.prompt({ task: draws[index] });
  });
  const what = `New instances, with their prompts (${draws.length}, of ${families.join(", ")})`;
  report(what, (3600 * draws.length) / seconds, "an hour", { atLeast: 1000 });
  return prompts;
}

const prompts = await openDraws();
const gradeBatch = (on: GradingPool, size = batch) =>
  inEnvironments(size, (index) => gradeEdit(on, prompts[index % prompts.length]));

async function grades(): Promise<void> {
  for (const prompt of prompts.slice(0, families.length)) {
    const before = usageOf().cpuSeconds;
    await gradeEdit(pool, prompt);
    report(`  one proven grade of ${prompt.task}`, usageOf().cpuSeconds - before, "s of CPU");
  }
  const limit = Math.ceil(cacheMegabytes()) + CACHE_ROOM_MB;
  process.env.JBENCH_CACHE_MB = String(limit);
  const peaks = [0, 0, 0, 0];
  let [done, largestCache] = [0, 0];
  const sampleMemory = () => {
    const quarter = Math.min(Math.floor((4 * done) / count), 3);
    peaks[quarter] = Math.max(peaks[quarter], usageOf().megabytes);
  };
  const sampler = setInterval(sampleMemory, 250);
  const startedAt = performance.now();
  const seconds = await inEnvironments(count, async (index) => {
    await gradeEdit(pool, prompts[index % prompts.length]);
    sampleMemory();
    if (++done % Math.ceil(count / 20) !== 0) return;
    const [rate, size] = [(3.6e6 * done) / (performance.now() - startedAt), cacheMegabytes()];
    largestCache = Math.max(largestCache, size);
    const [perHour, memory, stored] = [rate, usageOf().megabytes, size].map(Math.round);
    console.log(`  ${done} grades: ${perHour} an hour, ${memory} MB of memory, ${stored} MB of cache`);
  }).finally(() => clearInterval(sampler));
  report(`Proven grades of ${count} distinct modules`, (3600 * count) / seconds, "an hour", {
    atLeast: 2000,
  });
  report("Peak memory, with the compilers", Math.max(...peaks), "MB");
  // The heaps grow to their working size in the first quarter.
  report("  in the last quarter against the second", peaks[3] / peaks[1], "×", { atMost: 1.2 });
  // Each section may write a 32nd of the limit between two looks at the whole.
  report(`The cache at its largest, against its limit of ${limit} MB`, largestCache / limit, "×", {
    atMost: 1.2,
  });
  delete process.env.JBENCH_CACHE_MB;
}

async function fairness(): Promise<void> {
  const sweep = await pool.prompt({ task: "sinf", start: "plain" });
  const step = await pool.prompt({ task: "json-unescape" });
  // No screen meets such an input, and no diagram can hold these products.
  const tooHard = (at: string) =>
    `rotl<u64>(load<u64>(${at}) * load<u64>(${at}, 8), 32) * load<u64>(${at}, 16) == 0x123456789abc + ${serial++}`;
  const hostile: Record<string, () => GradeRequest> = {
    "an endless compile": () => ({ task: "color-hex", source: ENDLESS_COMPILE }),
    "a dear screen": () => ({ task: "color-hex", language: "wat", source: DEAR_COLOR_HEX }),
    "a sweep of 2^32": () => ({ task: sweep.task, source: sweep.source, edit: distinctEdit(sweep.source) }),
    "a proof that runs its whole budget": () => ({
      task: step.task,
      source: step.source,
      edit: distinctEdit(step.source, tooHard),
    }),
  };
  await gradeBatch(pool, prompts.length);
  const alone = await gradeBatch(pool);
  report(
    `${Math.min(batch, ENVIRONMENTS)} environments, undisturbed`,
    (3600 * batch) / alone,
    "grades an hour",
  );
  for (const [name, request] of Object.entries(hostile)) {
    const stop = new AbortController();
    const verdicts: string[] = [];
    const keepSending = async () => {
      for (;;) verdicts.push((await pool.grade({ ...request(), signal: stop.signal })).verdict);
    };
    const sending = keepSending().catch((error) => {
      if (!stop.signal.aborted) throw error;
    });
    // A head start, in which it takes all that it can.
    await pause();
    const disturbed = await gradeBatch(pool);
    stop.abort();
    await sending;
    const ends =
      verdicts.length > 0
        ? `, sent again after each of ${verdicts.length} ends (${[...new Set(verdicts)]})`
        : "";
    report(`  their throughput beside ${name}${ends}`, alone / disturbed, "×", { atLeast: 0.5 });
    await pause();
  }
}

/** Long enough for a compile that was given up to be ended. */
function pause(): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, 6000));
}

async function redis(): Promise<void> {
  const server = await TestRedis.start();
  const workers = await Promise.all([1, 2].map(() => startWorker(server.url, ["--stall-seconds", "60"])));
  const remote = await createPool({ cache, redis: server.url });
  try {
    const seconds: number[] = [];
    for (const on of [pool, remote]) {
      await gradeBatch(on, prompts.length);
      seconds.push(await gradeBatch(on));
    }
    const what = `${batch} grades with two workers on Redis, against ${seconds[0].toFixed(0)} s locally`;
    report(what, seconds[1] / seconds[0], "×", { atMost: 1.2 });
  } finally {
    await remote.close();
    for (const { child } of workers) child.kill();
    await Promise.all(workers.map(({ finished }) => finished));
    await server.stop();
  }
}

for (const [name, part] of Object.entries({ grades, fairness, redis }))
  if (named.length === 0 || named.includes(name)) await part();
await pool.close();
