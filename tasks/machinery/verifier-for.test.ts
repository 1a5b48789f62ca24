import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { seededRandom } from "../../base/random.js";
import { temporaryFolder } from "../../testing/cli.js";
import { admitted } from "../../wasm/admit.js";
import { mutantsOf } from "../../wasm/mutants.js";
import { loadTask } from "./load.js";
import { meanCost, verifierFor } from "./verifier-for.js";

test("what the cache keeps of a string task changes no cost and no counterexample", async () => {
  const task = loadTask("json-unescape");
  const given = admitted(task.given.module, task.abi);
  const programs = [
    given,
    ...mutantsOf(given, 3, seededRandom(1)).map(({ module }) => admitted(module, task.abi)),
  ];
  async function outcomes(cache) {
    const verifier = await verifierFor(task, cache);
    return programs
      .map((program) => verifier.screen(program, []))
      .map((found) => found.counterexample ?? meanCost(found.measurement));
  }
  const cache = temporaryFolder();
  const fresh = await outcomes(cache);
  expect(readdirSync(join(cache, "derived"))).toHaveLength(1);
  expect(await outcomes(cache)).toEqual(fresh);
  expect(fresh).toEqual(
    expect.arrayContaining([task.givenCost, expect.objectContaining({ input: expect.any(String) })]),
  );
});
