import { afterAll, expect, onTestFinished, test } from "vitest";
import { UsageError } from "../../base/errors.js";
import { seededRandom } from "../../base/random.js";
import { RedisRunner } from "../../harness/queue/redis-runner.js";
import { loadTask } from "../../tasks/machinery/load.js";
import { INVALID, isByte, PERCENT_TOKEN, percentSpec, stepOf, when } from "../../testing/percent-task.js";
import { colorHexSolutions, numberTrial, stringTrial } from "../../testing/prover-trials.js";
import { redisIsInstalled, startWorker, TestRedis } from "../../testing/redis.js";
import { hasSystemProgram } from "../../testing/system-program.js";
import { admitted } from "../../wasm/admit.js";
import { mutantsOf } from "../../wasm/mutants.js";
import { LocalRunner } from "../local-runner.js";
import { checkSpec, proveEqual, proveStep } from "./prover.js";

const runner = new LocalRunner({ threads: 1 });
afterAll(() => runner.close());

test("proofs and checks run in a worker", async () => {
  const spec = await percentSpec();
  const { abi, given, modules } = loadTask("color-hex");
  expect(await checkSpec(spec)).toEqual([]);
  expect(await proveStep({ ...spec, module: spec.spec }, { runner })).toMatchObject({ verdict: "proven" });
  expect(await proveEqual({ module: given.module, reference: modules.oracle, abi, bits: 24 })).toMatchObject({
    verdict: "proven",
  });
  await expect(proveStep({ ...(await percentSpec("", "0")), module: spec.spec }, { runner })).rejects.toThrow(
    UsageError,
  );
});

test.skipIf(!hasSystemProgram("redis-server", redisIsInstalled))(
  "a queue's worker gives the same outcome, to the step",
  async () => {
    const module = await stepOf(when(isByte(9, "7"), INVALID) + PERCENT_TOKEN);
    const problem = { ...(await percentSpec()), module };
    const redis = await TestRedis.start();
    onTestFinished(() => redis.stop());
    const worker = await startWorker(redis.url, ["--runs", "0"]);
    onTestFinished(() => worker.child.kill("SIGKILL"));
    const remote = await RedisRunner.open(redis.url);
    onTestFinished(() => remote.close());
    const outcome = await proveStep(problem, { runner: remote });
    expect(outcome.verdict).toBe("refuted");
    expect(outcome).toEqual(await proveStep(problem, { runner }));
  },
);

test("a long proof tells which path it is on, and how much of the budget is spent", async () => {
  const hash = "(drop (i64.mul (i64.load (i32.const 736)) (i64.load (i32.const 744))))";
  const module = await stepOf(`${hash} ${INVALID}`);
  const spec = await percentSpec();
  const stop = new AbortController();
  const onProgress = ({ path }) => path?.spent && stop.abort(path);
  await expect(proveStep({ ...spec, module }, { runner, signal: stop.signal, onProgress })).rejects.toEqual({
    end: admitted(module, spec.abi).functions[0].body.find(({ op }) => op.name === "return").position,
    spent: expect.toSatisfy((share) => share > 0 && share < 1),
  });
});

test("a signal stops a proof", async () => {
  const module = await stepOf(
    `(drop (i64.mul (i64.load (i32.const 736)) (i64.load (i32.const 744)))) ${PERCENT_TOKEN}`,
  );
  const controller = new AbortController();
  const proof = proveStep({ ...(await percentSpec()), module }, { runner, signal: controller.signal });
  controller.abort(new Error("enough"));
  await expect(proof).rejects.toThrow("enough");
});

// `npm run bench -- prover-mutants` does the same with hundreds.
async function findingsOn(name, originals, each, trial) {
  const { abi } = loadTask(name);
  const findings = new Set();
  for (const original of originals) {
    for (const { module } of mutantsOf(admitted(original, abi), each, seededRandom(2)))
      findings.add(await trial(module));
  }
  return [...findings].sort();
}

test("the sweep agrees on mutants of color-hex solutions", async () => {
  const findings = findingsOn("color-hex", await colorHexSolutions(), 8, numberTrial("color-hex", runner));
  expect(await findings).toEqual(["proven", "refuted"]);
});

test.each(["json-unescape", "utf16-transcode"])(
  "the real loop agrees on mutants of the given of %s",
  async (name) => {
    const findings = await findingsOn(name, [loadTask(name).given.module], 3, stringTrial(name, 5000));
    expect(findings).toContain("refuted");
    expect(findings).not.toContain("contradicted");
  },
);
