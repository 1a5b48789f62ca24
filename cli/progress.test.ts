import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ProgressBar } from "./progress.js";

let lines: string[];
beforeEach(() => {
  lines = [];
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] });
  vi.spyOn(process.stderr, "write").mockImplementation((text) => lines.push(String(text).trim()) > 0);
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("redirected, work that reports no step still prints a line now and then, until it is cleared", () => {
  const bar = new ProgressBar("Proving");
  bar.update({ done: 0, total: 1 });
  vi.advanceTimersByTime(25_000);
  bar.clear();
  vi.advanceTimersByTime(60_000);
  expect(lines).toEqual(["Proving: 2.0 s so far", "Proving: 12 s so far", "Proving: 22 s so far"]);
});

test("there is no estimate until a rate is known, and a slow start does not count in it", () => {
  const bar = new ProgressBar("Proving");
  bar.update({ done: 0, total: 44 });
  vi.advanceTimersByTime(11_000);
  for (let done = 1; done <= 4; done++) {
    bar.update({ done, total: 44 });
    vi.advanceTimersByTime(1000);
  }
  bar.clear();
  expect(lines).toEqual(["Proving: 2.0 s so far", "Proving: 2 %, 12 s so far", "Proving: 9 %, 40 s left"]);
});

test("a line names the path that a proof waits for, and what that has spent", () => {
  const bar = new ProgressBar("Proving");
  bar.update({ done: 0, total: 2, path: { end: 90 } });
  vi.advanceTimersByTime(5000);
  bar.update({ done: 0, total: 2, path: { end: 90, place: "solution.ts:12", spent: 0.305 } });
  vi.advanceTimersByTime(10_000);
  bar.clear();
  expect(lines).toEqual([
    "Proving: 2.0 s so far; path to byte 90 of the module",
    "Proving: 12 s so far; path to solution.ts:12, 30 % of its budget",
  ]);
});

test("a proof by paths gets no estimate, however evenly they have gone", () => {
  const bar = new ProgressBar("Proving");
  for (let done = 0; done < 13; done++) {
    bar.update({ done, total: 20, path: { end: 90 } });
    vi.advanceTimersByTime(1000);
  }
  bar.clear();
  expect(lines.map((line) => / so far; /.test(line))).toEqual([true, true]);
});
