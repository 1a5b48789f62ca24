// The climbs in climbs/ are model-written: each folder holds the proven improvements of one run of a coding model.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../../base/package.js";

const CLIMBS = packageFile("bench", "model", "climbs");

/** A folder's climb.json. */
interface Record {
  task: string;
  /**
   * A pilot saw only its workspace, and another climb also had a pilot of its family as an example. Those made under
   * table 1, and pilots that a later one has replaced, serve the fit alone.
   */
  kind: "pilot" | "with an example" | "under table 1" | "replaced";
  minutes: number;
  /** How many of its distinct modules had each verdict from a proof. */
  proofs: { proven: number; wrong: number; undecided: number };
  improvements: { minute: number; file: string }[];
}

export interface Climb extends Omit<Record, "improvements"> {
  family: string;
  versions: { name: string; minute: number; module: Uint8Array }[];
}

export function readClimbs(): Climb[] {
  return (existsSync(CLIMBS) ? readdirSync(CLIMBS).sort() : []).map((folder) => {
    const read = (file: string) => readFileSync(join(CLIMBS, folder, file));
    const { improvements, ...climb }: Record = JSON.parse(read("climb.json").toString());
    const versions = improvements.map(({ minute, file }) => ({
      name: file,
      minute,
      module: new Uint8Array(read(file)),
    }));
    return { ...climb, family: climb.task.split("@")[0], versions };
  });
}
