// The time and memory of proofs of string steps. Usage: npm run bench -- prover [TASK…]

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { packageFile } from "../base/package.js";
import { Compiler } from "../compilers/compiler.js";
import { textSource } from "../compilers/source.js";
import { loadTask } from "../tasks/machinery/load.js";
import { paddingOf } from "../tasks/machinery/strings/definition.js";
import type { StringDefinition } from "../tasks/machinery/strings/schema.js";
import { STEP_ABI } from "../testing/rules-1.js";
import { proveStep } from "../verifiers/prover/prover.js";
import { report } from "./support/report.js";

/** Makes this file prove the module on its standard input. Each proof has a process, so that its peak is its own. */
const CHILD = "--child";

async function proveAndMeasure(name: string): Promise<void> {
  const { modules, definition } = loadTask(name);
  const module = Buffer.concat(await process.stdin.toArray());
  const before = process.cpuUsage();
  const outcome = await proveStep({
    module,
    spec: modules.oracle,
    abi: STEP_ABI,
    padding: paddingOf(definition as StringDefinition),
  });
  const { user, system } = process.cpuUsage(before);
  console.log(
    JSON.stringify({
      ...outcome,
      seconds: (user + system) / 1e6,
      megabytes: process.resourceUsage().maxRSS / 1024,
    }),
  );
}

async function measureStyles(names: readonly string[]): Promise<void> {
  const compiler = new Compiler();
  for (const name of names) {
    const styles = readdirSync(packageFile("tasks", name, "fixtures")).map((file) => `fixtures/${file}`);
    for (const file of ["v1/given.ts", "v1/plain.ts", ...styles.filter((style) => style.endsWith(".ts"))]) {
      const compiled = await compiler.compile(
        textSource("as", readFileSync(packageFile("tasks", name, file), "utf8")),
        loadTask(name).abi.rules,
      );
      if ("reason" in compiled) throw new Error(compiled.reason);
      const printed = execFileSync(process.execPath, [fileURLToPath(import.meta.url), CHILD, name], {
        input: compiled.module,
      });
      const { verdict, work, seconds, megabytes } = JSON.parse(printed.toString());
      if (verdict !== "proven") throw new Error(`${file} of ${name} is ${verdict}.`);
      report(`${name} ${file}: CPU time`, seconds, "s", { atMost: 10 });
      report(`${name} ${file}: peak memory`, megabytes, "MB", { atMost: 1024 });
      report(`${name} ${file}: work`, work.steps / 1e6, "million steps");
    }
  }
  await compiler.close();
}

const args = process.argv.slice(2);
if (args[0] === CHILD) await proveAndMeasure(args[1]);
else await measureStyles(args.length ? args : ["json-unescape", "utf16-transcode"]);
