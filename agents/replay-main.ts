// The process of the replay agent: saves each file named on standard input as the solution, and grades it.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { basename, extname, join } from "node:path";
import { json } from "node:stream/consumers";
import { writeAtomically } from "../base/files.js";
import { isSolutionName } from "../compilers/source.js";

const files = (await json(process.stdin)) as string[];
const progress = join(homedir(), "replayed");
const done = existsSync(progress) ? Number(readFileSync(progress, "utf8")) : 0;

for (let index = done; index < files.length; index++) {
  const solution = `solution${extname(files[index]).toLowerCase()}`;
  console.log(`Scripted step ${index + 1} of ${files.length}: ${basename(files[index])}`);
  for (const name of readdirSync(".")) if (isSolutionName(name) && name !== solution) rmSync(name);
  writeAtomically(solution, readFileSync(files[index]));
  const { status } = spawnSync("jbench", ["grade"], { stdio: ["ignore", "inherit", "inherit"] });
  // Exit 1 is a verdict, and a script may well hold a wrong submission.
  if (status !== 0 && status !== 1) process.exit(status ?? 1);
  writeAtomically(progress, String(index + 1));
}
