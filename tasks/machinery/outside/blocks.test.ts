import { expect, test } from "vitest";
import { expectedOf } from "../../../verifiers/blocks/one-block.js";
import { admitted } from "../../../wasm/admit.js";
import { GuardedProgram } from "../../../wasm/guarded-program.js";
import { TaskFolder } from "../folder.js";
import { loadTask } from "../load.js";
import { compareBlocks } from "./blocks.js";
import { OUTCOME_FILE } from "./program.js";

const task = loadTask("bc7-decode@1");
const given = new GuardedProgram(admitted(task.given.module, task.abi), task.abi);

function decodeByGiven(blocks) {
  const outputs = [];
  for (let at = 0; at < blocks.length; at += 16)
    outputs.push(expectedOf(given, task.abi, blocks.subarray(at, at + 16)));
  return { software: "the given", outputs: Buffer.concat(outputs) };
}

test("a right decoder agrees on every class", () => {
  expect(compareBlocks(task, decodeByGiven, 64)).toMatchObject({ software: "the given", inputs: 8 * 64 });
});

test("a decoder that is wrong in the last byte of the last class is caught", () => {
  const decode = (blocks) => {
    const decoded = decodeByGiven(blocks);
    if (blocks[0] === 0x80) decoded.outputs[decoded.outputs.length - 1] ^= 1;
    return decoded;
  };
  expect(compareBlocks(task, decode, 64).difference).toContain("of mode 7");
});

test("bc7-decode has a record of a million blocks of every mode", () => {
  expect(new TaskFolder(task.folder).stored(OUTCOME_FILE)).toMatchObject({ inputs: 8 * 2 ** 20 });
});
