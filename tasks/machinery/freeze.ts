import { join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import type { Compiler } from "../../compilers/compiler.js";
import type { Rules } from "../../rules/rules.js";
import type { Counterexample } from "../../verifiers/verdict.js";
import { admit, type Role } from "../../wasm/admit.js";
import type { Program } from "../../wasm/program.js";
import { parseDefinition } from "./definition.js";
import {
  DEFINITION_FILE,
  frozenFileOf,
  MemoryFolder,
  MODULE_NAMES,
  type ModuleName,
  SPEC_FILE,
  type TaskFolder,
} from "./folder.js";
import { abiOfDefinition, kindOf } from "./kinds.js";
import { readTask } from "./load.js";
import { digestOf, LOCK_FILE, type Lock } from "./lock.js";
import { namingOracle } from "./oracle-file.js";
import type { Task } from "./task.js";
import { meanCost } from "./verifier-for.js";

/** The author's fault if the source is theirs, and the machine's if it was drawn. */
export class SlowCompile extends UsageError {}

interface Built {
  module: Uint8Array;
  toolchain: string;
}

export async function buildFile(
  folder: TaskFolder,
  file: string,
  compiler: Compiler,
  rules: Rules,
): Promise<Built> {
  const compilation = await compiler.compile(folder.source(file), rules);
  if (!("reason" in compilation)) return compilation;
  if (compilation.timedOut)
    throw new SlowCompile(
      `${file} did not compile in time. If the machine was stalled, try again.\n${compilation.reason}`,
    );
  throw new UsageError(`${file} does not compile. Mend it.\n${compilation.reason}`);
}

export function disagreement(
  file: string,
  oracleFile: string,
  { input, expected, actual }: Counterexample,
): string {
  return `${file} and ${oracleFile} disagree on input ${input}: the oracle gives ${expected}, and ${file} gives ${actual}. Mend the one that is wrong.`;
}

export function officialInstead({ id }: Task): string {
  return `This is a copy of ${id}, with the same digest, so the official task is used in its place, plain starts included. To make it your own, change "name" in task.json.`;
}

/** A module whose source has not changed keeps its bytes, so that a new compiler cannot move a score. */
async function frozenOrBuilt(
  folder: TaskFolder,
  name: ModuleName,
  compiler: Compiler,
  rules: Rules,
): Promise<Built> {
  const [file, frozenFile] = [folder.sourceFileOf(name), frozenFileOf(name)];
  const lock = folder.stored<Partial<Lock>>(LOCK_FILE);
  const pin = lock?.modules?.[name];
  if (pin && lock.sources?.[file] === sha256(folder.text(file)) && folder.has(frozenFile)) {
    const module = folder.bytes(frozenFile);
    if (sha256(module) === pin.sha256) return { module, toolchain: pin.toolchain };
  }
  return buildFile(folder, file, compiler, rules);
}

/** Compiles a task's sources, costs its given, and pins it all. Nothing is written unless all of that works. */
export async function freezeTask(folder: TaskFolder, compiler: Compiler): Promise<Task> {
  const definition = await parseDefinition(folder.text(DEFINITION_FILE), join(folder.path, DEFINITION_FILE));
  if (definition.draw && !(folder instanceof MemoryFolder)) {
    throw new UsageError(
      `${folder.path} is a copy of a draw, which only its family makes. To make it your own task, remove "draw" from ${DEFINITION_FILE}, and change "name".`,
    );
  }
  const sources = folder.sourceHashes();
  const abi = abiOfDefinition(definition);
  const built = {} as Record<ModuleName, Built>;
  for (const name of MODULE_NAMES) built[name] = await frozenOrBuilt(folder, name, compiler, abi.rules);
  // It compiles while the given is costed. A failure is reported in its turn.
  const plain = buildFile(folder, folder.mainPlainFile, compiler, abi.rules);
  plain.catch(() => {});
  const byModule = <T>(pick: (one: Built) => T): Record<ModuleName, T> => ({
    given: pick(built.given),
    oracle: pick(built.oracle),
    workload: pick(built.workload),
  });

  const admitFile = (file: string, module: Uint8Array, role: Role): Program => {
    const admission = admit(module, abi, role);
    if ("reason" in admission) throw new UsageError(`${file} is not admitted. ${admission.reason}`);
    return admission.program;
  };
  const oracleFile = folder.sourceFileOf("oracle");
  admitFile(oracleFile, built.oracle.module, "oracle");

  const kind = await kindOf(definition).tools();

  const modules = byModule(({ module }) => module);
  const workload = kind.drawWorkload({ definition, abi, modules });
  const verifier = namingOracle(
    oracleFile,
    kind.verifier({ definition, abi, modules }, () => workload),
  );
  const costOf = async (file: string, module: Uint8Array): Promise<number> => {
    const program = admitFile(file, module, "solution");
    // The screen skips an edge case that is no input, where the author should hear of it.
    for (const edge of definition.edges ?? []) {
      try {
        verifier.attempt(program, edge);
      } catch (error) {
        throw error instanceof UsageError
          ? new UsageError(`Trying the edges of ${DEFINITION_FILE}: ${error.message}`)
          : error;
      }
    }
    const screening = verifier.screen(program, []);
    if ("counterexample" in screening) {
      // Under a broken condition, even the oracle disagrees with itself.
      const broken = await verifier.brokenCondition?.({});
      throw new UsageError(broken ?? disagreement(file, oracleFile, screening.counterexample));
    }
    return meanCost(screening.measurement);
  };

  const pins = {
    sources,
    modules: byModule(({ module, toolchain }) => ({ sha256: sha256(module), toolchain })),
    workloadSha256: sha256(workload),
    givenCost: await costOf(folder.sourceFileOf("given"), modules.given),
    plainCost: await costOf(folder.mainPlainFile, (await plain).module),
  };
  for (const name of MODULE_NAMES) folder.write(frozenFileOf(name), modules[name]);
  folder.store(LOCK_FILE, {
    digest: digestOf(definition, folder.text(SPEC_FILE), pins),
    ...pins,
  } satisfies Lock);
  return readTask(folder);
}
