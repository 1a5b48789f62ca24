import type { Rules } from "../rules/rules.js";
import { assemblyScript } from "./assemblyscript/language.js";
import { c } from "./c/language.js";
import type { Signature } from "./language.js";
import { rust } from "./rust/language.js";
import { wat, watSkeleton } from "./wat/language.js";

/** A new language is a folder, and an entry here. */
export const LANGUAGES = { as: assemblyScript, wat, c, rust };

export type TextLanguage = keyof typeof LANGUAGES;

/** "wasm" is a ready module. */
export type Language = TextLanguage | "wasm";

export const TEXT_LANGUAGES = Object.keys(LANGUAGES) as TextLanguage[];
export const ALL_LANGUAGES: Language[] = [...TEXT_LANGUAGES, "wasm"];

export const EXTENSIONS = Object.fromEntries(
  ALL_LANGUAGES.map((name) => [name, name === "wasm" ? ".wasm" : LANGUAGES[name].extension]),
) as Record<Language, string>;

/** Such as ".ts, .wat or .c", for messages. */
export function extensionsInWords(languages: readonly Language[] = ALL_LANGUAGES): string {
  return anyOf(languages.map((name) => EXTENSIONS[name]));
}

export function anyOf(items: readonly string[]): string {
  return `${items.slice(0, -1).join(", ")} or ${items.at(-1)}`;
}

/** How each language declares `run`, and a whole module in WAT, in Markdown. */
export function signatureTable(signature: Signature, { layout }: Rules): string {
  const rows = Object.values(LANGUAGES).map(
    ({ title, declare }) => `| ${title} | \`${declare(signature)}\` |`,
  );
  const skeleton = ["", "In WAT, a whole file is:", "", "```wat", watSkeleton(signature, layout), "```"];
  return ["| Language | Signature |", "|---|---|", ...rows, ...skeleton].join("\n");
}
