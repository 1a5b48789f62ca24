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
  ["harness", "clock"],
  ["agents", "curves"],
  ["cli"],
];
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

/** Type imports and dynamic ones too. */
function importsOf(file, text) {
  return [...text.matchAll(/(?:from|import)\s*\(?"(\.[^"]*)"/g)].map(([, path]) =>
    normalize(join(dirname(file), path.replace(/\.js$/, ".ts"))),
  );
}

function wrongImports(file, text) {
  const [own] = file.split(sep);
  return importsOf(file, text)
    .filter((path) => path !== "package-lock.json")
    .map((path) => path.split(sep)[0])
    .filter((target) => target !== own && !(layerOf(target) >= 0 && layerOf(target) < layerOf(own)))
    .map((target) => `${file} imports ${target}`);
}

/** At least one circle through each knot of files that import each other. */
function circlesIn(texts) {
  const [circles, seen] = [[], new Set()];
  const visit = (file, way) => {
    if (way.includes(file)) circles.push([...way.slice(way.indexOf(file)), file].join(" > "));
    if (seen.has(file)) return;
    seen.add(file);
    for (const next of new Set(importsOf(file, texts.get(file) ?? ""))) visit(next, [...way, file]);
  };
  for (const file of texts.keys()) visit(file, []);
  return circles;
}

const sources = new Map(
  LAYERS.flat()
    .flatMap((folder) =>
      readdirSync(packageFile(folder), { recursive: true }).map((file) => join(folder, file)),
    )
    .filter((file) => file.endsWith(".ts") && !file.endsWith(".test.ts"))
    .map((file) => [file, readFileSync(packageFile(file), "utf8")]),
);

test("imports go one way", () => {
  expect(sources.size).toBeGreaterThan(100);
  expect([...sources].flatMap(([file, text]) => wrongImports(file, text))).toEqual([]);
});

test("no imports go in a circle", () => {
  expect(circlesIn(sources)).toEqual([]);
});

test("a circle of types is caught", () => {
  const texts = {
    "a.ts": 'import { b } from "./b.js"; import { c } from "./c.js";',
    "b.ts": 'await import("./c.js");',
    "c.ts": 'import type { B } from "./b.js";',
  };
  expect(circlesIn(new Map(Object.entries(texts)))).toEqual(["b.ts > c.ts > b.ts"]);
});

test.each([
  ["wasm/a.ts", 'import { b } from "../tasks/b.js";'],
  ["verifiers/deep/a.ts", 'import type { B } from "../../cost-model/b.js";'],
  ["harness/a.ts", 'await import("../agents/b.js");'],
  ["cli/a.ts", 'import "../testing/b.js";'],
])("a wrong import in %s is caught", (file, text) => {
  expect(wrongImports(normalize(file), text)).toHaveLength(1);
});
