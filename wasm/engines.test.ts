import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { section } from "../testing/binary-modules.js";
import { NUMBER_ABI } from "../testing/rules-1.js";
import { admit } from "./admit.js";
import { HEADER, SECTION } from "./read-module.js";

const [END, FUNCREF, EXTERNREF] = [0x0b, 0x70, 0x6f];
const ZERO = [0x41, 0, END];
const SUM = [0x41, 0, 0x41, 1, 0x6a, END];
const GLOBAL = [0x23, 0, END];

/** A module with one of everything, of which any can be replaced. */
function outcomeOf({ table = [FUNCREF, 0, 4], global = [0x7f, 0, ...ZERO], element = [0, ...ZERO, 1, 0] }) {
  const bytes = Uint8Array.from([
    ...HEADER,
    ...section(SECTION.type, [1, 0x60, 1, 0x7f, 1, 0x7f]),
    ...section(SECTION.function, [1, 0]),
    ...section(SECTION.table, [1, ...table]),
    ...section(SECTION.global, [1, ...global]),
    ...section(SECTION.export, [1, 3, ...Buffer.from("run"), 0, 0]),
    ...section(SECTION.element, [1, ...element]),
    ...section(SECTION.code, [1, 4, 0, 0x20, 0, END]),
  ]);
  return admit(bytes, NUMBER_ABI).reason ?? "admitted";
}

test.each([
  [[0, ...ZERO, 1, 0]],
  [[1, 0, 1, 0]],
  [[2, 0, ...ZERO, 0, 1, 0]],
  [[3, 0, 1, 0]],
  [[4, ...ZERO, 2, 0xd2, 0, END, 0xd0, FUNCREF, END]],
  [[5, FUNCREF, 1, 0xd2, 0, END]],
  [[6, 0, ...ZERO, FUNCREF, 1, 0xd0, FUNCREF, END]],
  [[7, FUNCREF, 1, 0xd2, 0, END]],
])("the element segment %j, which every engine takes, is admitted", (element) => {
  expect(outcomeOf({ element })).toBe("admitted");
});

describe("on an engine that takes every module, jbench itself refuses", () => {
  beforeEach(() => void vi.spyOn(WebAssembly, "validate").mockReturnValue(true));
  afterEach(() => vi.restoreAllMocks());

  test.each([
    ["elements at a sum", { element: [0, ...SUM, 1, 0] }, /address is computed/],
    ["elements at a global", { element: [0, ...GLOBAL, 1, 0] }, /address is computed/],
    ["an element from a global", { element: [5, FUNCREF, 1, ...GLOBAL] }, /element segment/],
    ["elements of a typed reference", { element: [5, 0x64, FUNCREF, 1, 0xd2, 0, END] }, /element segment/],
    ["a null of the type nofunc", { element: [5, FUNCREF, 1, 0xd0, 0x73, END] }, /element segment/],
    ["elements that are no functions", { element: [5, EXTERNREF, 0] }, /element segment/],
    ["a new form of segment", { element: [8, ...ZERO, 0] }, /element segment/],
    ["a table with a first value", { table: [0x40, 0, FUNCREF, 0, 4, 0xd2, 0, END] }, /table of functions/],
    ["a 64-bit table", { table: [FUNCREF, 4, 4] }, /64-bit table/],
    ["a global that is a sum", { global: [0x7f, 0, ...SUM] }, /is computed/],
    ["a shared global", { global: [0x7f, 2, ...ZERO] }, /shared global/],
  ])("%s", (_, parts, reason) => {
    expect(outcomeOf(parts)).toMatch(reason);
  });
});
