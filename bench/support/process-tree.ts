import { readFileSync } from "node:fs";

const TICKS_A_SECOND = 100;

/** What a process and the living descendants of its main thread use, on Linux. */
export function usageOf(pid = process.pid): { megabytes: number; cpuSeconds: number } {
  const read = (file: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "utf8");
    } catch {
      // It has just ended.
      return "";
    }
  };
  const [user = 0, system = 0] = read("stat").replace(/.*\) /s, "").split(" ").slice(11, 13).map(Number);
  const usage = {
    megabytes: Number(/VmRSS:\s*(\d+)/.exec(read("status"))?.[1] ?? 0) / 1024,
    cpuSeconds: (user + system) / TICKS_A_SECOND,
  };
  for (const child of read(`task/${pid}/children`).match(/\d+/g) ?? []) {
    const { megabytes, cpuSeconds } = usageOf(Number(child));
    usage.megabytes += megabytes;
    usage.cpuSeconds += cpuSeconds;
  }
  return usage;
}
