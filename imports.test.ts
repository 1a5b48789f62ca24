import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize, sep } from "node:path";
import { expect, test } from "vitest";
import { packageFile } from "./base/package.js";

/** A folder may import from the layers before its own. */
const LAYERS = [
  ["base"],
  ["rules"],
  ["wasm"],
  ["compilers"],
  ["cost-model", "verifiers"],
  ["tasks"],
  ["harness"],
  ["agents", "curves"],
  ["cli"],
];
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

function wrongImports(file, text) {
  const [own] = file.split(sep);
  return [...text.matchAll(/(?:from|import)\s*\(?"(\.[^"]*)"/g)]
    .map(([, path]) => normalize(join(dirname(file), path)).split(sep)[0])
    .filter((target) => target !== own && !(layerOf(target) >= 0 && layerOf(target) < layerOf(own)))
    .map((target) => `${file} imports ${target}`);
}

test("imports go one way", () => {
  const files = LAYERS.flat()
    .flatMap((folder) =>
      readdirSync(packageFile(folder), { recursive: true }).map((file) => join(folder, file)),
    )
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"));
  expect(files.length).toBeGreaterThan(100);
  expect(files.flatMap((file) => wrongImports(file, readFileSync(packageFile(file), "utf8")))).toEqual([]);
});

test.each([
  ["wasm/a.ts", 'import { b } from "../tasks/b.js";'],
  ["verifiers/deep/a.ts", 'import type { B } from "../../cost-model/b.js";'],
  ["harness/a.ts", 'await import("../agents/b.js");'],
  ["cli/a.ts", 'import "../testing/b.js";'],
])("a wrong import in %s is caught", (file, text) => {
  expect(wrongImports(normalize(file), text)).toHaveLength(1);
});
