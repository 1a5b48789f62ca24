import { MachineError } from "../../base/errors.js";
import type { Source } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import type { Progress } from "../../verifiers/verdict.js";
import { withGrader } from "../grading/grader.js";

/** The shards come in an order that spreads them over the domain, so the first of them are a fair sample. */
const SAMPLE_SHARE = 1 / 64;

/** The CPU seconds that proving a solution takes on this machine. A sweep is timed on a sample of its shards. */
export function measureProof(task: Task, source: Source): Promise<number> {
  return withGrader({ cache: null, threads: 1 }, async (grader) => {
    const sampled = new AbortController();
    let start = process.cpuUsage();
    let share = 1;
    const onProgress = ({ done, total }: Progress) => {
      if (done / total < SAMPLE_SHARE || sampled.signal.aborted) return;
      share = done / total;
      sampled.abort();
    };
    const onScreened = () => {
      start = process.cpuUsage();
    };
    try {
      const { verdict } = await grader.grade(task, source, {
        signal: sampled.signal,
        escalate: true,
        onScreened,
        onProgress,
      });
      if (verdict !== "proven")
        throw new MachineError(`The starting solution of ${task.id} is ${verdict}. Run: jbench task check`);
    } catch (error) {
      if (!sampled.signal.aborted) throw error;
    }
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1e6 / share;
  });
}
