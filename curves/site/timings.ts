import { cpus } from "node:os";
import { defaultCacheFolder } from "../../base/cache.js";
import { requireScreened } from "../../clock/screened.js";
import { timeBesideGiven } from "../../clock/speed-up.js";
import { readStoredModule } from "../../harness/run/pack.js";
import { givenOf } from "../../tasks/machinery/task.js";
import type { RecordTiming } from "./manifest.js";
import type { Site, SiteTask } from "./site.js";

/** The best submission of a task's best valid run, if that run proved any. */
export function recordOf({ runs }: SiteTask) {
  const run = runs.find(({ curve }) => curve.valid)?.run;
  const point = run?.points.at(-1);
  return run && point && { run, point };
}

/** A timing counts only while its module holds the record. */
export function timingOf(
  timings: readonly RecordTiming[] | undefined,
  siteTask: SiteTask,
): RecordTiming | undefined {
  const record = recordOf(siteTask)?.point.moduleSha256;
  return timings?.find(
    ({ taskDigest, moduleSha256 }) => taskDigest === siteTask.task.digest && moduleSha256 === record,
  );
}

export function keptTimings({ tasks }: Site, earlier?: readonly RecordTiming[]): RecordTiming[] | undefined {
  const kept = tasks.flatMap((siteTask) => timingOf(earlier, siteTask) ?? []);
  return kept.length > 0 ? kept : undefined;
}

export async function timeRecords({ tasks }: Site, signal?: AbortSignal): Promise<RecordTiming[]> {
  const machine = `${cpus()[0]?.model.trim() ?? "An unknown processor"}, ${process.platform} ${process.arch}, Node ${process.versions.node}`;
  const cache = defaultCacheFolder();
  const timings: RecordTiming[] = [];
  for (const siteTask of tasks) {
    const { task } = siteTask;
    const record = recordOf(siteTask);
    if (!record) continue;
    const { moduleSha256 } = record.point;
    const module = readStoredModule(record.run.folder, moduleSha256);
    // A run only claims that its modules are right.
    await requireScreened(task, givenOf(task).module, `The given of ${record.run.folder}`, cache);
    await requireScreened(task, module, `The best submission of ${record.run.folder}`, cache);
    const { measured } = await timeBesideGiven(task, module, cache, signal);
    timings.push({ taskDigest: task.digest, moduleSha256, machine, measured });
  }
  return timings;
}
