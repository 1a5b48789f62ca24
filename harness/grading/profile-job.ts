import { sha256 } from "../../base/hash.js";
import { type Breakdown, breakDown } from "../../cost-model/profile.js";
import { kindOf } from "../../tasks/machinery/kinds.js";
import { scoreOf } from "../../tasks/machinery/task.js";
import type { Measurement, PathUse } from "../../tasks/machinery/task-verifier.js";
import { meanCost } from "../../tasks/machinery/verifier-for.js";
import type { ProofContext } from "../../verifiers/parts.js";
import { admitted } from "../../wasm/admit.js";
import { type ScreenJob, sharedVerifier } from "./screen-job.js";

/** What `jbench profile --json` prints. */
export interface Profile extends Breakdown {
  schema: 1;
  task: string;
  taskVersion: number;
  taskDigest: string;
  moduleSha256: string;
  score: number;
  givenCost: number;
  unit: "call" | "byte";
  /** What counts against the size limit, in bytes. */
  size: number;
  sizeLimit: number;
  /** With `--class`: all but the score is then of this class alone. */
  onlyClass?: string;
  /** For a string task: each way through the step, in the order of the code. */
  paths?: PathProfile[];
}

export interface PathProfile extends Omit<PathUse, "end"> {
  /** Of the instruction at which it ends. */
  line: number | null;
  position: number;
}

/** Of a module that is admitted. */
export interface ProfileJob extends ScreenJob {
  onlyClass?: number;
  /** By function index. */
  names: readonly (string | null)[];
  /** By an instruction's position, since an instruction loses its identity on the way to another thread. */
  lines: Map<number, number>;
}

function ofClass({ charges, classes }: Measurement, index: number): Measurement {
  return {
    charges: charges.map((charge) => ({ ...charge, counts: [charge.counts[index]] })),
    classes: [classes[index]],
  };
}

/** Gives nothing for a module that fails the screen. With a context, it also proves each path of a step. */
export async function runProfile(job: ProfileJob, context?: ProofContext): Promise<Profile | undefined> {
  const { task, module, remembered, cache, onlyClass, names } = job;
  const program = admitted(module, task.abi);
  const verifier = await sharedVerifier(task, cache);
  const screening = verifier.screen(program, remembered);
  if ("counterexample" in screening) return undefined;
  const { measurement } = screening;
  const lines = program.functions
    .flatMap(({ body }) => body)
    .flatMap((instruction) => {
      const line = job.lines.get(instruction.position);
      return line === undefined ? [] : [[instruction, line] as const];
    });
  const sourceMap = { names, lines: new Map(lines) };
  const paths = await verifier.paths?.(program, onlyClass, context);
  return {
    schema: 1,
    task: task.name,
    taskVersion: task.version,
    taskDigest: task.digest,
    moduleSha256: sha256(module),
    score: scoreOf(task, meanCost(measurement)),
    givenCost: task.givenCost,
    unit: kindOf(task.definition).unit,
    size: program.size,
    sizeLimit: program.rules.limits.sizeBytes,
    onlyClass: onlyClass === undefined ? undefined : measurement.classes[onlyClass].name,
    ...breakDown(program, onlyClass === undefined ? measurement : ofClass(measurement, onlyClass), sourceMap),
    paths: paths?.map(({ end, ...use }) => ({
      line: sourceMap.lines.get(end) ?? null,
      position: end.position,
      ...use,
    })),
  };
}
