/** A release date, as in "-20250929", "-2025-08-07" or "@20250929". */
const SNAPSHOT = /[-@](20\d\d-?\d\d-?\d\d)$/;

function parse(model: string): { family: string; snapshot?: string } {
  const name = model
    .toLowerCase()
    .replace(/^.*\/|^(messages|responses|chat):/, "")
    .replace(/\[\w+\]$|[-:]latest$/, "");
  return { family: name.replace(SNAPSHOT, "").replaceAll(".", "-"), snapshot: SNAPSHOT.exec(name)?.[1] };
}

/**
 * Whether `served` is the model that was asked for. A name stands for any of its dated snapshots, with or
 * without the prefix of a provider or an API, and a single word such as "opus" for any model with that word in its name.
 */
export function isSameModel(asked: string, served: string): boolean {
  const [a, b] = [parse(asked), parse(served)];
  if (/^[a-z]+$/.test(a.family)) return b.family.split("-").includes(a.family);
  return a.family === b.family && (!a.snapshot || !b.snapshot || a.snapshot === b.snapshot);
}
