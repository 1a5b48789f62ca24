import { expect, test } from "vitest";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES, RULES_1 } from "../rules/versions.js";
import { abiOf } from "../verifiers/numbers/signature.js";
import { stepAbi } from "../verifiers/strings/abi.js";
import { admitted } from "./admit.js";
import { GuardedProgram } from "./guarded-program.js";

/** Gives the word at address x, and leaves a mark there. */
const MARK =
  await assembleWat(`(module (memory 1) (func (export "run") (param $x i32) (param i32) (result i32)
  (i32.load (local.get $x)) (i32.store (local.get $x) (i32.const -1))))`);

const textAbi = (rules) => abiOf({ input: "u32", output: "text", domainBits: 32 }, rules);
const guarded = (abi, admittedUnder = abi) =>
  new GuardedProgram(admitted(MARK, admittedUnder), abi, { mode: "fast" });

function abiWith(layout, memory = {}) {
  const abi = textAbi({ ...RULES_1, layout: { ...RULES_1.layout, ...layout } });
  return { ...abi, memory: { ...abi.memory, ...memory } };
}

test.each([
  [{ scratchEnd: 656 }, {}, "Scratch must be whole granules from 0"],
  [{ dataStart: 2048 }, {}, "Scratch must be whole granules from 0"],
  [{}, { scratch: { start: 32, end: 672 } }, "Scratch must be whole granules from 0"],
  [{ inputStart: 672 }, {}, "Clearing scratch must not reach the input"],
  [{ inputStart: 1008 }, {}, "The output must lie above the input"],
  [{ inputStart: 740 }, {}, "The buffers must be aligned"],
  [{}, { output: { start: 1000, end: 1024 } }, "The buffers must be aligned"],
  [{}, { output: { start: 1008, end: 1040 } }, "Writable memory must lie under the data"],
  [{ dataStart: 1536 }, {}, "The data must start at a power of two"],
  [{ dataStart: 256, scratchEnd: 64, inputStart: 128 }, {}, "from 512 up"],
])("the guards refuse the layout %j with %j", (layout, memory, message) => {
  expect(() => guarded(abiWith(layout, memory))).toThrow(message);
});

test("the guards refuse a program that other rules admitted", () => {
  expect(() => guarded(textAbi({ ...RULES_1, version: 99 }), textAbi(RULES_1))).toThrow("other rules");
});

test.each([...RULES.values()])(
  "the guards take the layout of rules $version, and bound its stores",
  (rules) => {
    for (const abi of [textAbi(rules), { ...stepAbi(rules), takesLeft: false }]) {
      const { scratch, output } = abi.memory;
      const program = guarded(abi);
      for (const at of [scratch.end - 4, output.start, output.end - 4])
        expect([program.call(at), program.call(at)]).toEqual([{ result: 0 }, { result: 0 }]);
      for (const at of [scratch.end - 3, output.start - 1, output.end - 3])
        expect(program.call(at)).toHaveProperty("fault");
    }
  },
);
