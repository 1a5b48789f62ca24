import { spawn } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MachineError } from "../../base/errors.js";
import type { Layout } from "../../rules/rules.js";
import { type Build, COMPILE_MEMORY_MB, failed, TABLES_EXPORT, timedOut } from "../build.js";
import { type Target, words } from "../language.js";
import { CLANG_ENVIRONMENT, type Clang } from "./find-clang.js";

/** The features are listed on top of `mvp`, since each release of clang turns on more by default. */
export const CLANG_FLAGS = words(`
  --target=wasm32 -O3 -ffp-contract=off -nostdlib -ffreestanding
  -mcpu=mvp -msimd128 -mnontrapping-fptoint -msign-ext -mmultivalue -mmutable-globals`);

/** The stack is the scratch. */
export const linkerFlags = ({ scratchEnd, dataStart }: Layout): string[] =>
  words(`
  --no-entry --export-if-defined=run --export-if-defined=${TABLES_EXPORT}
  --stack-first -z stack-size=${scratchEnd} --global-base=${dataStart}`);

const MAX_MESSAGE_LENGTH = 2 ** 16;

const DEBUG_FLAGS = ["-gdwarf-4", "-gline-tables-only"];
/** What clang calls the file. */
const STANDARD_INPUT = "<stdin>";

const ADVICE: readonly [RegExp, string][] = [
  [
    /' file not found/,
    "A submission is one file. It may include only the compiler's own headers, such as stdint.h and wasm_simd128.h.",
  ],
  [
    /undefined symbol/,
    "There is no C library, so define all that the file needs. For a copy of fixed size, use __builtin_memcpy; " +
      "128-bit multiplication needs a library too, so build it from 64-bit products.",
  ],
];

/** The text comes on standard input, and clang sees a file system that holds only its own headers. */
export async function compileC(
  text: string,
  clang: Clang,
  { seconds, signal, layout, debug }: Target & { seconds: number; signal: AbortSignal },
): Promise<Build> {
  const folder = mkdtempSync(join(tmpdir(), "jbench-c-"));
  const limits = { folder, seconds, deadline: performance.now() + seconds * 1000, signal };
  try {
    const roots = [{ type: "directory-remap", name: clang.headers, "external-contents": clang.headers }];
    writeFileSync(join(folder, "files.json"), JSON.stringify({ version: 0, fallthrough: false, roots }));
    const confined = [
      ...["-Xclang", "-ivfsoverlay", "-Xclang", "files.json", "-nostdinc", "-isystem", clang.headers],
      // Assembly could read a file with .incbin, which passes by the virtual file system.
      "-fno-gnu-inline-asm",
      ...["-fno-crash-diagnostics", "-fintegrated-cc1", "-ferror-limit=8", "-w"],
    ];
    const compile = [clang.compiler, ...CLANG_FLAGS, ...confined, ...(debug ? DEBUG_FLAGS : [])];
    // Linking is a step of its own, or clang would run whatever wasm-opt it finds.
    const link = [clang.linker, ...linkerFlags(layout), ...(debug ? [] : ["--strip-all"])];
    const failure =
      (await run([...compile, "-xc", "-c", "-", "-o", "solution.o"], text, limits)) ??
      (await run([...link, "solution.o", "-o", "solution.wasm"], "", limits));
    if (failure) return failure;
    const module = readFileSync(join(folder, "solution.wasm"));
    return debug
      ? { module, debug: (await import("./dwarf.js")).readDebugInfo(module, STANDARD_INPUT) }
      : { module };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

interface Limits {
  folder: string;
  seconds: number;
  deadline: number;
  signal: AbortSignal;
}

/** The system's limits hold even if jbench is killed while the program runs. */
function underSystemLimits(command: string[], seconds: number): string[] {
  if (process.platform === "win32") return command;
  const limits = `ulimit -c 0; ulimit -t ${Math.ceil(seconds) + 5}; ulimit -d ${COMPILE_MEMORY_MB * 1024}; ulimit -f 131072`;
  return ["/bin/sh", "-c", `{ ${limits}; } 2>/dev/null; exec "$@"`, "sh", ...command];
}

/** Gives nothing if the program succeeds. */
function run(command: string[], input: string, limits: Limits): Promise<Build | undefined> {
  const [program, ...args] = underSystemLimits(command, limits.seconds);
  const child = spawn(program, args, {
    cwd: limits.folder,
    env: CLANG_ENVIRONMENT,
    stdio: ["pipe", "ignore", "pipe"],
    timeout: Math.max(1, Math.ceil(limits.deadline - performance.now())),
    signal: limits.signal,
    killSignal: "SIGKILL",
  });
  let messages = "";
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
    if (messages.length < MAX_MESSAGE_LENGTH) messages += chunk;
  });
  // A program that ends before it has read everything says why through its exit.
  child.stdin.on("error", () => {}).end(input);
  return new Promise((resolve, reject) => {
    child.on("error", reject).on("close", (status, signal) => {
      if (status === 0) resolve(undefined);
      else if (child.killed) resolve(timedOut(limits.seconds));
      else if (isMachineFailure(status, signal, messages)) {
        reject(new MachineError(`${command[0]} could not finish (${messages.trim() || signal}). Try again.`));
      } else resolve(explain(status, messages));
    });
  });
}

function isMachineFailure(status: number | null, signal: string | null, messages: string): boolean {
  const stoppedFromOutside = ["SIGKILL", "SIGTERM", "SIGINT", "SIGHUP"].includes(signal ?? "");
  const diskIsFull = /^(?!<stdin>)\S.*No space left on device/m.test(messages);
  return stoppedFromOutside || diskIsFull || status === 126 || status === 127;
}

function explain(status: number | null, messages: string): Build {
  if (status !== 1 || /^Stack dump/m.test(messages)) {
    return failed("solution.c: error: the compiler crashed or ran out of memory on this file. Simplify it.");
  }
  const advice = ADVICE.filter(([cause]) => cause.test(messages)).map(([, text]) => text);
  const named = messages
    .replaceAll(STANDARD_INPUT, "solution.c")
    .replace(/^wasm-ld\S*: error: (solution\.o: )?/gm, "solution.c: error: ");
  return failed([named.trim(), ...advice].join("\n"));
}
