import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { defaultCacheFolder } from "../base/cache.js";
import type { Adapter } from "./adapter.js";
import { isInside } from "./programs.js";

function isInRun(path: string): boolean {
  const folder = dirname(path);
  return folder !== path && (existsSync(join(folder, "events.jsonl")) || isInRun(folder));
}

/** The files that a line names by absolute path, such as its script, but none that the sandbox is there to hide. */
function namedFiles(line: string): string[] {
  const closed = [homedir(), defaultCacheFolder(), "/etc", "/proc", "/sys"]
    .filter((folder) => folder !== "/" && existsSync(folder))
    .map((folder) => realpathSync(folder));
  const paths = line.match(/(?<=')\/[^']+(?=')|(?<=")\/[^"]+(?=")|(?<=^|[\s=<('"])\/[^\s;&|<>()'"]+/g) ?? [];
  return paths.filter((path) => {
    if (!existsSync(path) || !statSync(path).isFile()) return false;
    const real = realpathSync(path);
    return !isInRun(path) && !isInRun(real) && !closed.some((folder) => isInside(real, folder));
  });
}

/** Any shell line, run in the workspace. jbench reads nothing from its output. */
export const command: Adapter = {
  options: { command: "required", model: "optional", effort: "optional" },
  launch: ({ prompt }, { command = "", model, effort, baseUrl }) => ({
    program: "/bin/sh",
    args: ["-c", command],
    input: prompt,
    env: {
      JBENCH_PROMPT: prompt,
      ...(model && { JBENCH_MODEL: model }),
      ...(effort && { JBENCH_EFFORT: effort }),
      ...(baseUrl && { JBENCH_BASE_URL: baseUrl }),
    },
    endpoints: baseUrl ? [baseUrl] : [],
    readable: namedFiles(command),
  }),
};
