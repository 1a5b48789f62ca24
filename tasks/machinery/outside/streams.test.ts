import { expect, test } from "vitest";
import { loadTask } from "../load.js";
import { compareStream } from "./streams.js";

// The string that opens in the first block hides the first comma of the second.
const scanned = (lastMask) => () => ({
  software: "a reader",
  outputs: Buffer.from(`${'a,"'.padEnd(64)}\x02\0\0\0\0\0\0\0${',",'.padEnd(64)}${lastMask}\0\0\0\0\0\0\0`),
});

test("the state carries over, and a reader that loses it is caught", () => {
  const task = loadTask("csv-index@1");
  expect(compareStream(task, scanned("\x04"))).toMatchObject({ software: "a reader", inputs: 2 });
  expect(compareStream(task, scanned("\x01")).difference).toContain("a reader marks");
});
