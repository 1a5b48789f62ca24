import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { loadTask } from "../machinery/load.js";

/** H from spec.md. */
function position(order: number, x: number, y: number): number {
  if (order === 0) return 0;
  const h = 2 ** (order - 1);
  if (x < h) return y < h ? position(order - 1, y, x) : h * h + position(order - 1, x, y - h);
  if (y >= h) return 2 * h * h + position(order - 1, x - h, y - h);
  return 3 * h * h + position(order - 1, h - 1 - y, 2 * h - 1 - x);
}

describe.each(["given", "oracle"])("the %s", (name) => {
  const { given, modules } = loadTask("hilbert-index@1");
  const module = new WebAssembly.Module({ ...modules, given: given.module }[name]);
  const run = new WebAssembly.Instance(module).exports.run as (xy: number) => number;
  const at = (x: number, y: number) => run(x | (y << 16)) >>> 0;

  test("starts and ends where the spec says", () => {
    expect([at(0, 0), at(1, 0), at(1, 1), at(0, 1), at(65535, 0)]).toEqual([0, 1, 2, 3, 2 ** 32 - 1]);
  });

  test("follows the spec's recurrence", () => {
    const property = fc.property(fc.nat(65535), fc.nat(65535), (x, y) => at(x, y) === position(16, x, y));
    fc.assert(property, { numRuns: 10_000 });
  });
});
