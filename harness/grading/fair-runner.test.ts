import { afterEach, expect, test, vi } from "vitest";
import { FairRunner } from "./fair-runner.js";

afterEach(() => vi.useRealTimers());

/** Two cores, whose parts end when the test says. */
function rig() {
  vi.useFakeTimers();
  const running = new Map();
  const run = ({ id }, { n }, signal) =>
    new Promise((resolve, reject) => {
      running.set(`${id}${n}`, () => resolve({ n }));
      signal.addEventListener("abort", () => reject(signal.reason));
    }).finally(() => running.delete(`${id}${n}`));
  const state = { hasCompany: false };
  const fair = new FairRunner({ capacity: 8, run, close: async () => {} }, 2, () => state.hasCompany);
  return {
    state,
    fair,
    start: (id, count, signal = new AbortController().signal) =>
      Promise.all(Array.from({ length: count }, (_, n) => fair.run({ id }, { n }, signal))),
    async after(...ended) {
      for (const name of ended) {
        running.get(name)();
        await vi.advanceTimersByTimeAsync(0);
      }
      await vi.advanceTimersByTimeAsync(0);
      return [...running.keys()].sort().join(" ");
    },
  };
}

test("a long proof gives half its cores to company, gets them back, and loses no part", async () => {
  const { state, fair, start, after } = rig();
  const long = start("long", 3);
  expect(await after()).toBe("long0 long1");
  await vi.advanceTimersByTimeAsync(5000);
  state.hasCompany = true;
  start("a", 1);
  start("b", 1);
  expect(await after()).toBe("a0 b0 long0");
  expect(await after("a0", "b0")).toBe("long0");
  state.hasCompany = false;
  fair.share();
  expect(await after()).toBe("long0 long1");
  await after("long1", "long2", "long0");
  expect(await long).toEqual([{ n: 0 }, { n: 1 }, { n: 2 }]);
});

test("more proofs than threads take turns, and an aborted one starts no more parts", async () => {
  const { state, start, after } = rig();
  state.hasCompany = true;
  const stop = new AbortController();
  const aborted = expect(start("a", 9, stop.signal)).rejects.toThrow("enough");
  for (const id of ["b", "c", "d"]) start(id, 9);
  expect(await after()).toBe("a0 b0 c0");
  expect(await after("b0", "c0", "a0", "b1")).toBe("a1 c1 d0");
  stop.abort(new Error("enough"));
  await aborted;
  expect(await after()).toBe("b2 c1 d0");
});
