import { existsSync, readdirSync } from "node:fs";
import { UsageError } from "../../../base/errors.js";
import { packageFile } from "../../../base/package.js";
import { SIZES, type Size } from "./family.js";

/** One draw of a family. */
export interface Instance {
  family: string;
  version: number;
  size: Size;
  seed: string;
}

/** An instance as a user names it. Without a version, it means the newest. */
export type InstanceName = Omit<Instance, "version"> & { version?: number };

export const SEED = /^[A-Za-z\d.-]{1,64}$/;
const FORMS = "FAMILY:SEED, FAMILY:SIZE:SEED or FAMILY@VERSION:SIZE:SEED";

export const familyFile = (family: string): string => packageFile("dist", "tasks", family, "family.js");

/** There are none where an agent works: a family can produce givens. */
export function familyNames(): string[] {
  return readdirSync(packageFile("dist", "tasks"))
    .filter((name) => existsSync(familyFile(name)))
    .sort();
}

/** Such as "texture-decode:medium:a", which grades and runs record beside the version. */
export const nameOfInstance = ({ family, size, seed }: Instance): string => `${family}:${size}:${seed}`;

/** Such as "texture-decode@1:medium:a", which means the same task in every release. */
export const idOfInstance = ({ family, version, size, seed }: Instance): string =>
  `${family}@${version}:${size}:${seed}`;

/** Whether the name that a grade or a run records is an instance's. No other task's has a colon. */
export const isInstanceName = (name: string): boolean => name.includes(":");

/** The id of any task, from the name and version that a grade or a run records. */
export function idFrom(name: string, version: number): string {
  return name.replace(/:|$/, `@${version}$&`);
}

/**
 * Reads the name of an instance, and gives undefined for a reference that does not begin with a family and a
 * colon. The version may also come last, as it does after any task's name.
 */
export function parseInstanceName(reference: string): InstanceName | undefined {
  const [, family, first, rest, last] = /^([^:@]+)(?:@([^:]*))?:(.*?)(?:@(\d+))?$/s.exec(reference) ?? [];
  if (!family || !familyNames().includes(family)) return undefined;
  const refuse = (problem: string) => new UsageError(`${JSON.stringify(reference.slice(0, 200))} ${problem}`);
  const version = first ?? last;
  const parts = rest.split(":");
  if (parts.length > 2 || (first !== undefined && (last !== undefined || !/^\d+$/.test(first))))
    throw refuse(`is no name of a draw. Write ${FORMS}.`);
  const [size, seed] = parts.length === 2 ? parts : ["medium", parts[0]];
  if (!SIZES.includes(size as Size)) throw refuse("has no known size. Use small, medium or large.");
  if (!SEED.test(seed)) throw refuse("has no valid seed. Use 1 to 64 letters, digits, dots and hyphens.");
  return { family, version: version === undefined ? undefined : Number(version), size: size as Size, seed };
}
