export { median } from "../../clock/timer.js";

type Target = { atMost: number } | { atLeast: number };

/** Prints a measured figure, beside its target if it has one. A miss makes the process exit with 1. */
export function report(what: string, value: number, unit: string, target?: Target): void {
  const line = `${what}: ${Number(value.toPrecision(3)).toLocaleString("en-US")} ${unit}`.trimEnd();
  if (!target) {
    console.log(line);
    return;
  }
  const [met, bound] =
    "atMost" in target
      ? [value <= target.atMost, `at most ${target.atMost}`]
      : [value >= target.atLeast, `at least ${target.atLeast}`];
  console.log(`${line} (target: ${bound}; ${met ? "met" : "MISSED"})`);
  if (!met) process.exitCode = 1;
}
