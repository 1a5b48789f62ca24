import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

// This file runs from base/ under the tests and from dist/base/ everywhere else.
const parent = fileURLToPath(new URL("..", import.meta.url));
const root = existsSync(join(parent, "package.json")) ? parent : join(parent, "..");

/** A path inside the installed package. Workers and child processes start from `dist/`. */
export function packageFile(...segments: string[]): string {
  return join(root, ...segments);
}

interface Manifest {
  name: string;
  version: string;
  dependencies: Record<string, string>;
}

export const manifest: Manifest = JSON.parse(readFileSync(packageFile("package.json"), "utf8"));
