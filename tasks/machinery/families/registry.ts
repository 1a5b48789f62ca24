import { pathToFileURL } from "node:url";
import { UsageError } from "../../../base/errors.js";
import type { Family } from "./family.js";
import { familyFile, familyNames } from "./names.js";

/** One row of `families` in `jbench tasks --json`. */
export interface FamilySummary extends Pick<Family, "version" | "kind" | "goal" | "members"> {
  family: string;
}

/** Without a version, the newest. */
export async function loadFamily(name: string, version?: number): Promise<Family> {
  if (!familyNames().includes(name))
    throw new UsageError(`This jbench has no family ${name}. Install one that has.`);
  const { family, earlier = [] }: { family: Family; earlier?: Family[] } = await import(
    pathToFileURL(familyFile(name)).href
  );
  const versions = [...earlier, family];
  const found = version === undefined ? family : versions.find((one) => one.version === version);
  if (found) return found;
  const known = versions.map((one) => `${name}@${one.version}`).join(", ");
  throw new UsageError(`There is no version ${version} of ${name}. Use ${known}, or upgrade jbench.`);
}

export function listFamilies(): Promise<FamilySummary[]> {
  return Promise.all(
    familyNames().map(async (family) => {
      const { version, kind, members, goal } = await loadFamily(family);
      return { family, version, kind, members, goal };
    }),
  );
}
