import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { describe, expect, test } from "vitest";
import { printerOf } from "../../../testing/printer.js";
import { hasSystemProgram } from "../../../testing/system-program.js";
import { claimedCertificate } from "../certificate.js";
import { TaskFolder } from "../folder.js";
import { loadTask, officialTasks } from "../load.js";
import { OUTCOME_FILE, runOutsideProgram } from "./program.js";

const BLOCK_INPUTS = 2 ** 20;

const headlines = officialTasks().filter((task) => task.headline && task.definition.kind === "number");

test.each(headlines.map(({ name }) => name))("outside software gave the hash that certifies %s", (name) => {
  const task = loadTask(`${name}@1`);
  const folder = new TaskFolder(task.folder);
  const certificate = claimedCertificate(task);
  expect(certificate?.inputsChecked).toBe(2 ** 32);
  expect(folder.stored(OUTCOME_FILE)).toMatchObject({ inputs: 2 ** 32, sha256: certificate.outputsSha256 });
});

test("a task with no outside program is named in the error", () => {
  expect(() => runOutsideProgram("color-hex")).toThrow("tasks/color-hex/outside.cpp does not exist");
});

const probe = spawnSync("g++", ["-std=c++20", "-E", "-x", "c++", "-"], {
  input: "#include <openssl/sha.h>\n#include <gnu/libc-version.h>\n",
});

describe.runIf(hasSystemProgram("g++ with the headers of glibc and OpenSSL", probe.status === 0))(
  "on one block",
  () => {
    test.each([
      { name: "int-print", block: 0 },
      { name: "float-print", block: 3264 }, // from -2^25, where digits can land on an interval's end
      { name: "timestamp-print", block: 3917 }, // holds the end of February 2100
    ])("the outside program of $name hashes what the oracle prints", ({ name, block }) => {
      const print = printerOf(loadTask(`${name}@1`), "oracle");
      const records = Array.from({ length: BLOCK_INPUTS }, (_, index) => {
        const text = print(block * BLOCK_INPUTS + index);
        return String.fromCharCode(text.length) + text;
      });
      const blockDigest = createHash("sha256").update(records.join(""), "latin1").digest();

      expect(runOutsideProgram(name, { first: block, count: 1 })).toMatchObject({
        inputs: BLOCK_INPUTS,
        sha256: createHash("sha256").update(blockDigest).digest("hex"),
      });
    });
  },
);
