import { seededRandom } from "../base/random.js";
import { assembleWat } from "../compilers/wat/compile.js";
import { RULES_1 } from "../rules/versions.js";
import { loadTask } from "../tasks/machinery/load.js";
import { paddingOf } from "../tasks/machinery/strings/definition.js";
import type { StringDefinition } from "../tasks/machinery/strings/schema.js";
import { drawWorkload, workloadBatch } from "../tasks/machinery/strings/workload.js";
import { givenOf } from "../tasks/machinery/task.js";
import { OneInputJudge } from "../verifiers/numbers/one-input.js";
import type { NumberSignature } from "../verifiers/numbers/signature.js";
import type { PartRunner } from "../verifiers/parts.js";
import { decideEquality } from "../verifiers/prover/equality-proof.js";
import { decideStep } from "../verifiers/prover/step-proof.js";

import { batchOf, followedBy } from "../verifiers/strings/batch.js";
import { OneStringJudge } from "../verifiers/strings/one-string.js";
import { SpecReader } from "../verifiers/strings/spec-reader.js";
import { StepDriver } from "../verifiers/strings/step-driver.js";
import { type TokenClass, tokenClasses } from "../verifiers/strings/token-classes.js";
import { sweep, sweepProblem } from "../verifiers/sweep.js";
import { admitted } from "../wasm/admit.js";
import { colorHexWat } from "./color-hex-solutions.js";

/** The prover's verdict on a module, unless really running the module says otherwise. */
export type Finding = "proven" | "refuted" | "undecided" | "contradicted";
export type Trial = (module: Uint8Array) => Promise<Finding>;

/** The prover against the exhaustive sweep. A refutation's input must fail too. */
export function numberTrial(name: string, runner: PartRunner): Trial {
  const task = loadTask(name);
  const [{ abi, definition }, given] = [task, givenOf(task)];
  const signature = definition as NumberSignature;
  const shared = { signature, referenceIsOracle: false };
  return async (module) => {
    const outcome = decideEquality({ module, reference: given.module, abi, bits: signature.domainBits });
    if (outcome.verdict === "undecided") return "undecided";
    const problem = sweepProblem({
      rules: RULES_1,
      ...shared,
      subject: module,
      reference: given.module,
      mode: "fast",
      hashOutputs: false,
    });
    const swept = await sweep(problem, { runner });
    if (outcome.verdict === "proven") return swept.verdict === "proven" ? "proven" : "contradicted";
    const judge = new OneInputJudge({
      ...shared,
      subject: admitted(module, abi),
      reference: admitted(given.module, abi),
    });
    return swept.verdict === "wrong" && !judge.agrees(outcome.input) ? "refuted" : "contradicted";
  };
}

/** The prover against the real loop: a refutation must fail in its first step, and a proven step pass `count` strings. */
export function stringTrial(name: string, count: number): Trial {
  const task = loadTask(name);
  const definition = task.definition as StringDefinition;
  const spec = { abi: task.abi, spec: task.modules.oracle, padding: paddingOf(definition) };
  const reader = new SpecReader(spec);
  const workload = reader.read(
    workloadBatch(drawWorkload(definition, task.modules.workload, reader), spec.padding),
  );
  const generated = generatedStrings(tokenClasses(reader, workload), count);
  const followed = generated.map((string, n) => followedBy(string, generated[count - 1 - n]));
  const strings = reader.read(batchOf(followed, spec.padding));
  return async (module) => {
    const program = admitted(module, task.abi);
    const outcome = decideStep({ ...spec, module });
    if (outcome.verdict === "undecided") return "undecided";
    if (outcome.verdict === "refuted") {
      return new OneStringJudge(reader, program).rule(outcome.input).wrongAt === 0
        ? "refuted"
        : "contradicted";
    }
    return "failure" in new StepDriver(program, [strings]).drive(strings) ? "contradicted" : "proven";
  };
}

/** Mostly one class of token, for the fast paths, with others among it, and in half of the strings one changed token. */
function generatedStrings(classes: readonly TokenClass[], count: number): Uint8Array[] {
  const random = seededRandom(count);
  const pick = <T>(items: readonly T[]): T => items[random() % items.length];
  return Array.from({ length: count }, () => {
    const [main, ...others] = [pick(classes), pick(classes), pick(classes)];
    const rarity = pick([2, 8, 64]);
    const tokens = Array.from({ length: 1 + (random() % 80) }, () =>
      pick((random() % rarity ? main : pick(others)).samples),
    );
    if (random() % 2)
      tokens[random() % tokens.length] = pick(pick(classes)[pick(["variants", "edges"] as const)]);
    return Buffer.concat(tokens);
  });
}

const hexDigit = (shift: number, place: number) => `
  (local.set 2 (i32.and (i32.shr_u (local.get 0) (i32.const ${shift})) (i32.const 15)))
  (i32.store8 offset=${place} (local.get 1) (call $digit (local.get 2)))`;

const BRANCHING = `(module (memory 1)
  (func $digit (param i32) (result i32)
    (if (result i32) (i32.lt_u (local.get 0) (i32.const 10))
      (then (i32.or (local.get 0) (i32.const 48))) (else (i32.add (local.get 0) (i32.const 87)))))
  (func (export "run") (param i32 i32) (result i32) (local i32)
    (i32.store8 (local.get 1) (i32.const 35)) ${[1, 2, 3, 4, 5, 6].map((place) => hexDigit(24 - 4 * place, place)).join("")}
    (i32.const 7)))`;

const SWAR = `(module (memory 1)
  (func (export "run") (param i32 i32) (result i32) (local i64)
    (i32.store8 (i32.const 0) (i32.shr_u (local.get 0) (i32.const 16)))
    (i32.store8 (i32.const 2) (i32.shr_u (local.get 0) (i32.const 8)))
    (i32.store8 (i32.const 4) (local.get 0))
    (local.set 2 (i64.and (i64.const 0x0f0f0f0f0f0f00)
      (i64.or (i64.shl (i64.load (i32.const 0)) (i64.const 4)) (i64.shl (i64.load (i32.const 0)) (i64.const 16)))))
    (i64.store (local.get 1) (i64.add (i64.add (local.get 2) (i64.const 0x30303030303023))
      (i64.mul (i64.const 39) (i64.and (i64.const 0x01010101010100)
        (i64.shr_u (i64.add (local.get 2) (i64.const 0x06060606060600)) (i64.const 4))))))
    (i32.const 7)))`;

/** Right solutions in four styles: a loop over a table, a swizzle, calls with branches, and SWAR through scratch. */
export async function colorHexSolutions(): Promise<Uint8Array[]> {
  return [
    givenOf(loadTask("color-hex")).module,
    ...(await Promise.all([colorHexWat(), BRANCHING, SWAR].map(assembleWat))),
  ];
}
