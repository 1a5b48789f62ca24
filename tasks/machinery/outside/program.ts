import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import { MachineError, UsageError } from "../../../base/errors.js";
import { packageFile } from "../../../base/package.js";

/** In the folder of a task's first version. */
export const OUTCOME_FILE = "outside-check.json";

const outcomeSchema = z.looseObject({
  software: z.string(),
  inputs: z.number(),
  sha256: z.string().length(64),
});

/** What other people's software gave. A program may add fields of its own. */
export type Outcome = z.infer<typeof outcomeSchema>;

const COMPILER_FLAGS = ["-std=c++20", "-O2", "-ffp-contract=off"];

/** A line such as `// libraries: -lmpfr -lgmp` names what a program needs beside libcrypto. */
function librariesOf(source: string): string[] {
  const extra = /^\/\/ libraries: (.+)$/m.exec(readFileSync(source, "utf8"))?.[1];
  return ["-lcrypto", ...(extra?.split(" ") ?? [])];
}

/** Builds and runs tasks/NAME/outside.cpp, on the whole domain unless given some blocks of 2^20 inputs. */
export function runOutsideProgram(name: string, blocks?: { first: number; count: number }): Outcome {
  const source = packageFile("tasks", name, "outside.cpp");
  if (!existsSync(source)) {
    throw new UsageError(
      `There is no outside check for "${name}": tasks/${name}/outside.cpp does not exist.`,
    );
  }
  const folder = mkdtempSync(join(tmpdir(), "jbench-outside-"));
  try {
    const program = join(folder, "outside");
    const libraries = librariesOf(source);
    const build = spawnSync("g++", [...COMPILER_FLAGS, source, "-o", program, ...libraries], {
      stdio: "inherit",
    });
    if (build.status !== 0) {
      throw new MachineError(
        `Could not build ${source}. Install g++ 11 or newer and the headers for ${libraries.join(" ")}.`,
      );
    }
    const run = spawnSync(program, blocks ? [`${blocks.first}`, `${blocks.count}`] : [], {
      stdio: ["ignore", "pipe", "inherit"],
      encoding: "utf8",
    });
    if (run.status !== 0) {
      throw new MachineError(
        `The outside check of ${name} stopped with ${run.signal ?? `exit ${run.status}`}.`,
      );
    }
    return outcomeSchema.parse(JSON.parse(run.stdout));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
