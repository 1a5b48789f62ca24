import { existsSync, readdirSync } from "node:fs";
import { packageFile } from "../../base/package.js";

/**
 * The built code that an agent's `jbench` runs on, as paths in the package. It lists what is allowed, because the
 * rest of dist/ can produce givens: the tasks' generators, the benchmarks and the tests' solutions.
 */
export const AGENT_CODE = [
  ...["base", "rules", "wasm", "compilers", "cost-model", "verifiers", "tasks/machinery"],
  ...["harness", "clock", "agents", "curves", "cli", "index.js"],
].map((name) => `dist/${name}`);

/** The frozen tasks, and the pages that describe or quote their givens. */
export function partsWithGivens(): string[] {
  const tasks = existsSync(packageFile("tasks"))
    ? readdirSync(packageFile("tasks"), { withFileTypes: true })
    : [];
  const published = (task: string) =>
    readdirSync(packageFile("tasks", task))
      .filter((name) => /^v\d+$|^README\.md$/.test(name))
      .map((name) => `tasks/${task}/${name}`);
  return ["docs", ...tasks.flatMap((entry) => (entry.isDirectory() ? published(entry.name) : []))];
}
