import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { MachineError, UsageError } from "../../../base/errors.js";
import { locateTask } from "../locate.js";
import { idFrom } from "./names.js";
import { checkPinnedCompiler, PINNED_COMPILER } from "./pinned-compiler.js";
import { randomOf } from "./seed.js";

const INSTANCE = { family: "toy", version: 1, size: "small", seed: "a" };
const numbersOf = (instance) => Array.from({ length: 16 }, randomOf(instance));

test("a draw's numbers are the hashes of its id and a counter, for good", () => {
  const hashes = [0, 1].map((block) => createHash("sha256").update(`toy@1:small:a ${block}`).digest("hex"));
  expect(
    numbersOf(INSTANCE)
      .map((word) => word.toString(16).padStart(8, "0"))
      .join(""),
  ).toBe(hashes.join(""));
});

test("a recorded name and version give the id", () => {
  expect([idFrom("int-print", 2), idFrom("toy:small:a", 2)]).toEqual(["int-print@2", "toy@2:small:a"]);
});

test("the installed compiler is the pinned one, and another would be refused", () => {
  checkPinnedCompiler();
  for (const name of Object.keys(PINNED_COMPILER))
    expect(() => checkPinnedCompiler({ ...PINNED_COMPILER, [name]: "0.0.1" })).toThrow(MachineError);
});

test.each(["a\0b", "a".repeat(5000), `${import.meta.filename}/task`])(
  "name %# can be no folder's, which is a mistake of use",
  (name) => {
    expect(() => locateTask(name)).toThrow(UsageError);
  },
);
