// The host that `Engine` describes, for V8. It loads nothing else of jbench, so that any Node can run it.

import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const SLICE_AT = 2 ** 16;

/** Windows counts CPU time in steps far longer than a slice. */
function nanoseconds(): number {
  if (process.platform === "win32") return 1e6 * performance.now();
  const { user, system } =
    (process as { threadCpuUsage?(): NodeJS.CpuUsage }).threadCpuUsage?.() ?? process.cpuUsage();
  return 1000 * (user + system);
}

const [sliceCount, ...paths] = process.argv.slice(2);
const slices = paths.splice(0, Number(sliceCount)).map((path) => readFileSync(path));
const loops = paths.map((path) => {
  // V8 shares the code of equal modules, so each gets a custom section with its own name.
  const section = Buffer.from([0, path.length + 1, path.length, ...Buffer.from(path)]);
  const { exports } = new WebAssembly.Instance(
    new WebAssembly.Module(Buffer.concat([readFileSync(path), section])),
  );
  const buffer = new Uint8Array((exports.memory as WebAssembly.Memory).buffer, SLICE_AT);
  return { buffer, run: exports.slice as (length: number) => number };
});

for await (const line of createInterface(process.stdin)) {
  const [file, slice] = line.split(" ").map(Number);
  const [{ buffer, run }, bytes] = [loops[file], slices[slice]];
  buffer.set(bytes);
  // Reading the process's CPU time brings the thread's up to date, which Linux otherwise does only at a tick.
  process.cpuUsage();
  const before = nanoseconds();
  run(bytes.length);
  process.cpuUsage();
  console.log(String(nanoseconds() - before));
}
