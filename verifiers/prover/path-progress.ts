import type { Program } from "../../wasm/program.js";
import type { PartRunner, ProofContext } from "../parts.js";
import type { Progress } from "../verdict.js";
import type { StepPart } from "./step-parts.js";
import { Ways } from "./ways.js";

const INTERVAL_MS = 500;

/** Runs a proof whose progress also tells, now and then, which part it waits for and how much that has spent. */
export async function withPathProgress<Result>(
  program: Program,
  parts: readonly StepPart[],
  context: ProofContext,
  prove: (context: ProofContext) => Promise<Result>,
): Promise<Result> {
  const { runner, onProgress } = context;
  if (!onProgress) return prove(context);
  const ways = new Ways(program);
  const gauges = new Map<object, Float32Array>();
  const gauged: PartRunner = {
    get capacity() {
      return runner.capacity;
    },
    run(problem, part, signal) {
      gauges.set(part, new Float32Array(new SharedArrayBuffer(Float32Array.BYTES_PER_ELEMENT)));
      return runner.run(problem, part, signal, gauges.get(part));
    },
    noteProgress: (problem, progress) => runner.noteProgress?.(problem, progress),
    close: () => runner.close(),
  };

  let latest: Progress = { done: 0, total: parts.length };
  const report = (progress: Progress) => {
    latest = progress;
    const part = parts[progress.done];
    if (!part) return onProgress(progress);
    const spent = gauges.get(part)?.[0];
    onProgress({ ...progress, path: { end: ways.endOf(part.ways[0]).position, ...(spent && { spent }) } });
  };
  const timer = setInterval(() => report(latest), INTERVAL_MS);
  try {
    return await prove({ ...context, runner: gauged, onProgress: report });
  } finally {
    clearInterval(timer);
  }
}
