// Slices against the whole sweep, on block tasks of 2^16 inputs: npm run bench -- slices-soundness [PROGRAMS] [MUTANTS]
import { randomProgram, tryDependences, tryMutants } from "../testing/slice-trials.js";

const [programs = 1500, mutants = 2000] = process.argv.slice(2).map(Number);
const MUTANTS_A_PROGRAM = 10;
const tally = new Map<string, number>();
const count = (what: string, times = 1) => tally.set(what, (tally.get(what) ?? 0) + times);

function contradiction(text: string): void {
  console.log(text);
  count("contradictions");
  process.exitCode = 1;
}

count("contradictions", 0);
for (let seed = 10_000; seed < 10_000 + programs; seed++) {
  const program = await randomProgram(seed);
  const { omitted, narrowBytes, faults } = tryDependences(program);
  count(faults ? "programs that fault" : "programs that never fault");
  count("output bytes with a narrow slice", narrowBytes);
  if (omitted) contradiction(`Program ${seed}: the slices omit ${omitted}.`);
  if (faults || (tally.get("mutants") ?? 0) >= mutants) continue;
  for (const { description, slices, sweep } of await tryMutants(program, MUTANTS_A_PROGRAM, seed)) {
    count("mutants");
    count(`mutants ${slices} by slices`);
    if (slices !== sweep && slices !== "undecided")
      contradiction(`Program ${seed}, ${description}: ${slices}, but the sweep says ${sweep}.`);
  }
}
for (const [what, times] of [...tally].sort()) console.log(`${what}: ${times}`);
