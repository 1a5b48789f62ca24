import { describe, expect, test } from "vitest";
import { seededRandom } from "../../base/random.js";
import { kindOf } from "../../tasks/machinery/kinds.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { workloadBatch } from "../../tasks/machinery/strings/workload.js";
import { readerOf, STRING_TASKS } from "../../testing/string-tasks.js";
import { admit, admitted } from "../../wasm/admit.js";
import { mutantsOf } from "../../wasm/mutants.js";
import { batchOf } from "./batch.js";
import { OneStringJudge } from "./one-string.js";
import { screenStrings } from "./screen-strings.js";
import { StepDriver } from "./step-driver.js";
import { tokenClasses } from "./token-classes.js";

/** Each class as "bytes consumed > bytes written". */
const CLASSES = {
  "json-unescape": ["12>4", "1>1", "2>1", "6>1", "6>2", "6>3"],
  "utf16-transcode": ["2>1", "2>2", "2>3", "4>4"],
};

describe.each(STRING_TASKS)("%s", async (name) => {
  const task = loadTask(name);
  const reader = readerOf(task);
  const drawn = (await kindOf(task.definition).tools()).drawWorkload(task);
  const classes = tokenClasses(reader, reader.read(workloadBatch(drawn, reader.padding)));
  const strings = screenStrings(classes, reader.padding);
  const classOf = ({ consumed, output }) => `${consumed}>${output.length}`;

  // The workload of json-unescape has no \u escape of an ASCII character.
  test("the screen finds every class of token, even one that the workload lacks", () => {
    expect(classes.map(({ samples }) => classOf(reader.firstToken(samples[0]))).sort()).toEqual(
      CLASSES[name],
    );
  });

  test("the screen has each class at each offset of a valid string, and an error at each offset", () => {
    const { spans, valid, outputAt } = reader.read(batchOf(strings, reader.padding));
    const seen = new Set();
    for (const [index, { start, end }] of spans.entries()) {
      let at = start;
      for (let next = at + 1; next <= end; next++) {
        if (outputAt[next] < 0) continue;
        if (valid[index]) seen.add(`${next - at}>${outputAt[next] - outputAt[at]} at ${at - start}`);
        at = next;
      }
      if (!valid[index]) seen.add(`error at ${at - start}`);
    }
    for (let offset = 0; offset < 64; offset += reader.padding.length) {
      for (const kind of [...CLASSES[name], "error"])
        expect(seen.has(`${kind} at ${offset}`), `${kind} at ${offset}`).toBe(true);
    }
  });

  test("the fast loop and the plain one agree on every string, for mutants of the given", () => {
    const sample = strings.filter((_, index) => index % 97 === 0);
    const readings = sample.map((string) => reader.readOne(string));
    const tally = { right: 0, wrong: 0 };
    for (const { module, description } of mutantsOf(
      admitted(task.given.module, task.abi),
      40,
      seededRandom(7),
    )) {
      const { program } = admit(module, task.abi);
      if (!program) continue;
      const [driver, judge] = [new StepDriver(program, readings), new OneStringJudge(reader, program)];
      const fast = readings.map((reading) => driver.drive(reading).steps?.[0]);
      const plain = sample
        .map((string) => judge.rule(string))
        .map(({ wrongAt, steps }) => (wrongAt === undefined ? steps : undefined));
      expect(fast, description).toEqual(plain);
      for (const steps of plain) tally[steps === undefined ? "wrong" : "right"]++;
    }
    expect(Math.min(tally.right, tally.wrong)).toBeGreaterThan(100);
  });
});
