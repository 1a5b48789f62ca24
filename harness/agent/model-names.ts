/** A release date, as in "-20250929", "-2025-08-07" or "@20250929". */
const SNAPSHOT = /[-@](20\d\d-?\d\d-?\d\d)$/;
/** What chooses a context size, a route or a file, and not a model. */
const DECORATION = /\[\w+\]$|[-:]latest$|:(free|nitro|floor|exacto)$|\.gguf$/;
/** Words that make another, smaller model of a name. */
const SIZES = ["lite", "mini", "nano"];
/** The CLIs' aliases that are no part of a model's name, and what each may stand for. */
const ALIASES = new Map([
  ["opusplan", ["opus", "sonnet"]],
  ["best", ["claude"]],
  ["default", ["claude"]],
  ["auto", ["gemini"]],
]);

function bareName(model: string): string {
  return model
    .toLowerCase()
    .replace(/^.*\/|^(messages|responses|chat):/, "")
    .replace(DECORATION, "");
}

function parse(model: string): { words: string[]; version: string; snapshot?: string } {
  const name = bareName(model);
  const parts = name.replace(SNAPSHOT, "").split(/[-.]/);
  const isNumber = (part: string) => /^\d+$/.test(part);
  return {
    words: parts.filter((part) => !isNumber(part)).sort(),
    version: parts.filter(isNumber).join("."),
    snapshot: SNAPSHOT.exec(name)?.[1].replaceAll("-", ""),
  };
}

/** A name's letters and numbers, so that one can be sought in another: "qwen3:32b" is "-qwen3-32b-". */
function runOf(model: string): string {
  return `-${bareName(model).replace(/[-_: ]+|\.(?!\d)/g, "-")}-`;
}

/**
 * Whether `served` is the model that was asked for. A name stands for any of its dated snapshots, with or without
 * the prefix of a provider or an API, and wherever its version stands among its words. A name without a digit,
 * such as "opus" or "flash-lite", stands for any model that has its words and is of its size.
 */
export function isSameModel(asked: string, served: string): boolean {
  const [a, b] = [parse(asked), parse(served)];
  // llama.cpp answers with the name of its file, whatever was asked for. That adds words, and the quantization.
  if (/\.gguf$/i.test(served) && runOf(served).includes(runOf(asked))) return true;
  const name = a.words.join("-");
  if (a.version === "" && !a.snapshot && !/\d/.test(name)) {
    const has = (word: string) => b.words.includes(word);
    if (ALIASES.get(name)?.some(has)) return true;
    return a.words.every(has) && SIZES.every((size) => has(size) === a.words.includes(size));
  }
  const isSameSnapshot = !a.snapshot || !b.snapshot || a.snapshot === b.snapshot;
  return name === b.words.join("-") && a.version === b.version && isSameSnapshot;
}
