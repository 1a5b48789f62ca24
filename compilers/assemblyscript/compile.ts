import { decode } from "@jridgewell/sourcemap-codec";
import asc, { type DiagnosticMessage } from "assemblyscript/asc";
import binaryen from "binaryen";
import { type Build, failed } from "../build.js";
import type { Target } from "../language.js";
import type { DebugInfo } from "../source-map.js";
import { flags } from "./flags.js";

const ENTRY = "solution.ts";
const OUTPUT = "solution.wasm";
const ERROR_CATEGORY = 3;
const FILE_NOT_FOUND = 6054;

/** The compiler sees a file system of one file, so it finds no configuration, transform or import. */
export async function compileAssemblyScript(text: string, { layout, debug }: Target): Promise<Build> {
  const errors: string[] = [];
  let module: Uint8Array | undefined;
  let info: DebugInfo | undefined;
  let optimised: binaryen.Module;
  // --debug would keep the names too, but it changes the code.
  const keepModule = { afterCompile: (compiled: binaryen.Module) => (optimised = compiled) };
  const { error } = await asc.main(
    [ENTRY, ...flags(layout), "--outFile", OUTPUT, ...(debug ? ["--sourceMap"] : [])],
    {
      transforms: [keepModule as never],
      readFile: (name) => (name === ENTRY ? text : null),
      listFiles: () => [],
      writeFile: (name, contents) => {
        if (name === OUTPUT) module = contents as Uint8Array;
        else info = { names: functionNames(optimised), lines: readLines(contents as string) };
      },
      reportDiagnostic: (diagnostic) => {
        if (diagnostic.category === ERROR_CATEGORY) errors.push(describe(diagnostic, text));
      },
    },
  );
  if (module && !error) return { module, debug: info };
  return failed(errors.join("\n") || `${ENTRY}: error: ${error?.message}`);
}

function functionNames(module: binaryen.Module): string[] {
  return Array.from({ length: module.getNumFunctions() }, (_, index) =>
    binaryen.getFunctionInfo(module.getFunctionByIndex(index)).name.replace(/^solution\//, ""),
  );
}

/** In the source map of a module, all is on one line, and a column is a position in the bytes. */
function readLines(json: string): DebugInfo["lines"] {
  const { sources, mappings }: { sources: string[]; mappings: string } = JSON.parse(json);
  return decode(mappings)[0].map(([position, source = -1, line = 0]) => [
    position,
    sources[source] === ENTRY ? line + 1 : 0,
  ]);
}

/** In the form that clang and wabt use: place, message, the line, and a mark under the cause. */
function describe({ message, code, range, relatedRange }: DiagnosticMessage, text: string): string {
  const advice = code === FILE_NOT_FOUND ? " A submission is one file: define all that it needs there." : "";
  const summary = `error: ${message}${advice}`;
  // An error inside the standard library is best shown where the submission caused it.
  const place = [range, relatedRange].find((candidate) => candidate?.source.normalizedPath === ENTRY);
  if (!place) return `${ENTRY}: ${summary}${range ? ` (in ${range.source.normalizedPath})` : ""}`;
  const before = text.slice(0, place.start).split("\n");
  const start = before[before.length - 1];
  const [rest] = text.slice(place.start).split("\n", 1);
  const mark = "^".repeat(Math.max(1, Math.min(rest.length, place.end - place.start)));
  return [
    `${ENTRY}:${before.length}:${start.length + 1}: ${summary}`,
    start + rest,
    start.replace(/[^\t]/g, " ") + mark,
  ].join("\n");
}
