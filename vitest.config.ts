import { readdirSync, readFileSync } from "node:fs";
import { defineConfig } from "vitest/config";

/** An import of something that starts other processes: the command, a grader, a compiler, a run or a system program. */
const STARTS_PROCESSES =
  /^import \{[^}]*\b(\w*[jJ]bench\w*|\w*Grader|Compiler|createPool)\b|"node:child_process"|testing\/(run-rig|isolated|exported-c|system-program)\./m;

/** The quick tier is every test file without one. */
function quickTests(folder = "."): string[] {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory())
      return /^(\.|(node_modules|dist|runs)$)/.test(entry.name) ? [] : quickTests(path);
    return path.endsWith(".test.ts") && !STARTS_PROCESSES.test(readFileSync(path, "utf8")) ? [path] : [];
  });
}

export default defineConfig(({ mode }) => ({
  test: {
    include: mode === "quick" ? quickTests() : ["**/*.test.ts"],
    exclude: ["**/node_modules/**", "dist/**", "runs/**"],
    setupFiles: ["testing/setup.ts"],
    globalSetup: ["testing/global-setup.ts"],
    // Only a guard against hangs: speed is measured in bench/, never here.
    testTimeout: 300_000,
    hookTimeout: 300_000,
    maxWorkers: 2,
  },
}));
