// What an implementation does on its workload, in enough detail to price it under any table that is tried.

import { Cache, defaultCacheFolder } from "../../base/cache.js";
import { sha256 } from "../../base/hash.js";
import type { Charge } from "../../cost-model/meter.js";
import { RULES_1, RULES_2 } from "../../rules/versions.js";
import type { Task } from "../../tasks/machinery/task.js";
import { verifierFor } from "../../tasks/machinery/verifier-for.js";
import type { Abi } from "../../wasm/abi.js";
import { admitted } from "../../wasm/admit.js";
import type { Program } from "../../wasm/program.js";
import { chainsOf, crowdedReadsOf } from "./pressures.js";

/** Means for a call, or for a byte of input. The keys are opcodes, and the names of events. */
export type Counts = Record<string, number>;

/** What a meter of `program` has charged, and how often a string task's step ran. */
type Meter = (program: Program) => { charges: readonly Charge[]; units: number; steps: number };

const timesOf = ({ counts }: Charge): number => counts.reduce((sum, count) => sum + count, 0);

const RIVALS = { learnsStreaks: true, stallSettlesStores: true, subnormal: 1, wait: 1 };

/** Meters a module twice: with the events of table 1, and with their rivals. Table 2's weights decide the heaviest chain. */
export function countsOf(module: Uint8Array, abi: Abi, meter: Meter): Counts {
  const counts: Counts = {};
  for (const isRival of [false, true]) {
    const cost = isRival ? { ...RULES_2.cost, ...RIVALS } : RULES_1.cost;
    const program = admitted(module, { ...abi, rules: { ...abi.rules, cost } });
    const { charges, units, steps } = meter(program);
    const add = (key: string, times: number) => {
      if (times > 0) counts[key] = (counts[key] ?? 0) + times / units;
    };
    for (const charge of charges) {
      const { term, instruction, price } = charge;
      const { name } = instruction.op;
      const priced =
        /\.div_[su]$/.test(name) && price === cost.divideByConstant
          ? "divideByConstant"
          : /\.rem_[su]$/.test(name) && price === cost.remainderByConstant
            ? "remainderByConstant"
            : name;
      if (term === "subnormal") add(term, timesOf(charge));
      else if (term === "wait") add(`wait for ${priced}`, timesOf(charge));
      else if (term === "stall") add(isRival ? "settling stall" : "stall", timesOf(charge));
      else if (term === "flip")
        add(`${isRival ? "unlearnt " : ""}flip${name === "br_table" ? " of a table" : ""}`, timesOf(charge));
      else if (!isRival) add(priced, timesOf(charge));
    }
    if (isRival) continue;
    const runs = new Map(
      charges.flatMap((charge) =>
        charge.term === "execution" ? [[charge.instruction, timesOf(charge)] as const] : [],
      ),
    );
    add(steps > 0 ? "step" : "entry", steps || units);
    add("chain", chainsOf(program, runs));
    add("crowded read", crowdedReadsOf(program, runs));
  }
  return counts;
}

/** Throws if the module is wrong on the task's screen. */
export async function screenedCounts(task: Task, name: string, module: Uint8Array): Promise<Counts> {
  const folder = defaultCacheFolder();
  const cache = new Cache(folder, "timed");
  const key = JSON.stringify([
    "counts 3",
    task.id,
    sha256(module),
    task.definition.kind === "string" && RULES_2.cost.groups,
  ]);
  const known = cache.getJson<Counts>(key);
  if (known) return known;
  const verifier = await verifierFor(task, folder);
  const counts = countsOf(module, task.abi, (program) => {
    const screening = verifier.screen(program, []);
    if ("counterexample" in screening)
      throw new Error(`${name} is wrong on ${screening.counterexample.input}.`);
    const { charges, classes } = screening.measurement;
    const total = (key: "units" | "overhead") => classes.reduce((sum, group) => sum + group[key], 0);
    return { charges, units: total("units"), steps: total("overhead") / program.rules.cost.step };
  });
  cache.putJson(key, counts);
  return counts;
}
