import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { packageFile } from "../../base/package.js";
import { languageOf, type Source, textSource } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";

export const HALVES = ["fitting", "held out"] as const;
export type Half = (typeof HALVES)[number];

export interface Implementation {
  /** Such as "int-print/branch-tree.c". */
  name: string;
  half: Half;
  source: Source;
}

const FIXTURES = packageFile("bench", "model", "fixtures");

/**
 * What the price of a stall was fitted on: every other implementation of a task, in the order of the SHA-256 of
 * their names. It is a list, so that a new implementation is held out and moves no other across the split.
 */
const FITTING_HALF = readFileSync(packageFile("bench", "model", "fitting-half.txt"), "utf8").split(/\s+/);

export const COMPARED_TASKS: readonly string[] = readdirSync(FIXTURES).sort();

/** For k from -45 to 31, the first 64 bits of 10^-k, rounded up. */
function inversePowersHeader(): string {
  const entries = Array.from({ length: 77 }, (_, index) => {
    const [above, below] = [(10n ** BigInt(76 - index)) << 200n, 10n ** 31n];
    const unit = below << BigInt((above / below).toString(2).length - 64);
    return `${(above + unit - 1n) / unit}u`;
  });
  return `static const unsigned long long INVERSE_POWERS[] = {${entries.join(", ")}};`;
}

/** The compiler reads nothing outside a submission, so the headers beside a file are pasted into it. */
function readSource(path: string): Source | undefined {
  const language = languageOf(path);
  const paste = (_: string, header: string) =>
    header === "inverse-powers.h" ? inversePowersHeader() : readFileSync(join(dirname(path), header), "utf8");
  return language && textSource(language, readFileSync(path, "utf8").replace(/^#include "(.*)"$/gm, paste));
}

function filesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).map((file) => join(folder, file)) : [];
}

/** A task's given, its plain starts, the fixtures of its own tests, and those of this benchmark. */
export function implementationsOf(task: Task): Implementation[] {
  const paths = [
    ...["given.ts", "plain.ts", "plain.c"].map((file) => join(task.folder, file)),
    ...filesIn(join(dirname(task.folder), "fixtures")),
    ...filesIn(join(FIXTURES, task.name)),
  ];
  return paths.flatMap((path) => {
    const [name, source] = [`${task.name}/${basename(path)}`, readSource(path)];
    return source ? { name, source, half: FITTING_HALF.includes(name) ? "fitting" : "held out" } : [];
  });
}
