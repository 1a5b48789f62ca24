import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { codeOf, UsageError } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";
import { sha256 } from "../../base/hash.js";
import { EXTENSIONS } from "../../compilers/languages.js";
import { languageOf, type Source } from "../../compilers/source.js";
import type { Grade } from "../grading/grade-result.js";
import { STATE_FOLDER, type Workspace } from "./layout.js";

type Result = Pick<Grade, "score" | "cost" | "moduleSha256"> & { verdict: Grade["verdict"] | "ungraded" };

/** One line of the log: a file was graded, or was saved before `restore` replaced it. */
interface Row extends Result {
  schema: 1;
  time: string;
  /** The file's name when it was seen. */
  name: string;
  sourceSha256: string;
  taskDigest: string;
}

/** One distinct source, with the most that is known of it. `time` is when it was first seen. */
export interface Version extends Omit<Row, "schema" | "taskDigest"> {
  /** From 1, in the order in which the sources were first seen. It never changes. */
  number: number;
}

const UNGRADED: Result = { verdict: "ungraded", score: null, cost: null, moduleSha256: null };

/** A verdict gives way only to one that knows at least as much, so a quick grade never hides a proof's. */
const CERTAINTY = { ungraded: 0, rejected: 1, screened: 2, undecided: 3, proven: 4, wrong: 5 };

/**
 * Every source that was graded in a workspace. It serves the solver alone: a run's harness believes none of it.
 * The log is only ever appended to, so grades at the same time, or one that is killed, lose nothing of the others.
 */
export class History {
  readonly #folder: string;
  readonly #log: string;
  readonly #taskDigest: string;

  constructor({ folder, task }: Workspace) {
    this.#folder = join(folder, STATE_FOLDER, "history");
    this.#log = join(this.#folder, "log.jsonl");
    this.#taskDigest = task.digest;
  }

  record(source: Source, { verdict, score, cost, moduleSha256 }: Result = UNGRADED): void {
    // Reading refuses a newer format before anything is added to it.
    this.#rows();
    const seen = { name: source.name, sourceSha256: sha256(source.bytes) };
    const time = new Date().toISOString();
    const row: Row = {
      schema: 1,
      time,
      ...seen,
      taskDigest: this.#taskDigest,
      verdict,
      score,
      cost,
      moduleSha256,
    };
    writeAtomically(join(this.#folder, storedName(seen)), source.bytes, { flush: verdict === "ungraded" });
    // The newline comes first, so that it also ends a line that an earlier writer left torn.
    appendFileSync(this.#log, `\n${JSON.stringify(row)}`);
  }

  /** All versions, the one that was graded last, and the last of those that have a score. */
  read(): { versions: Version[]; last?: Version; lastScored?: Version } {
    const versions = new Map<string, Version>();
    const byModule = new Map<string | null, Result>();
    const graded: Version[] = [];
    for (const row of this.#rows()) {
      const { time, name, sourceSha256 } = row;
      const key = storedName(row);
      const version = versions.get(key) ?? {
        number: versions.size + 1,
        time,
        name,
        sourceSha256,
        ...UNGRADED,
      };
      versions.set(key, version);
      if (row.taskDigest !== this.#taskDigest || row.verdict === "ungraded") continue;
      const { verdict, score, cost, moduleSha256 } = row;
      const known = byModule.get(moduleSha256);
      if (!known || CERTAINTY[verdict] >= CERTAINTY[known.verdict])
        byModule.set(moduleSha256, { verdict, score, cost, moduleSha256 });
      // A compile that failed this once, as by a time-out, does not undo a score.
      Object.assign(version, { verdict, moduleSha256: moduleSha256 ?? version.moduleSha256 });
      graded.push(version);
    }
    // Sources that differ only in comments share a module, and so its verdict.
    for (const version of versions.values()) {
      if (version.verdict !== "ungraded") Object.assign(version, byModule.get(version.moduleSha256));
    }
    return {
      versions: [...versions.values()],
      last: graded.at(-1),
      lastScored: graded.findLast(({ score }) => score !== null),
    };
  }

  sourceOf(version: Version): Source {
    const path = join(this.#folder, storedName(version));
    const bytes = readIfThere(path);
    if (!bytes || sha256(bytes) !== version.sourceSha256) {
      throw new UsageError(
        `The copy of version ${version.number}, ${path}, is missing or was changed. Name another version.`,
      );
    }
    return { name: version.name, language: languageOf(version.name) as Source["language"], bytes };
  }

  #rows(): Row[] {
    const rows = (readIfThere(this.#log)?.toString() ?? "").split("\n").map(parseLine);
    if (rows.some((row) => Number(row?.schema) > 1)) {
      throw new UsageError(`${this.#log} was written by a newer jbench. Upgrade jbench.`);
    }
    return rows.filter(isRow);
  }
}

export function versionOf(versions: readonly Version[], source: Source): Version | undefined {
  const key = storedName({ name: source.name, sourceSha256: sha256(source.bytes) });
  return versions.find((version) => storedName(version) === key);
}

/** The highest score. Of equals, a proven one, and then the latest. */
export function bestOf(versions: readonly Version[]): Version | undefined {
  return versions
    .filter(({ score }) => score !== null)
    .sort((a, b) => (a.score as number) - (b.score as number) || CERTAINTY[a.verdict] - CERTAINTY[b.verdict])
    .at(-1);
}

function storedName({ name, sourceSha256 }: Pick<Row, "name" | "sourceSha256">): string {
  return sourceSha256 + EXTENSIONS[languageOf(name) as Source["language"]];
}

function readIfThere(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

function parseLine(line: string): Partial<Row> | undefined {
  try {
    return line ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

function isRow(row: Partial<Row> | undefined): row is Row {
  return (
    typeof row?.name === "string" &&
    languageOf(row.name) !== undefined &&
    typeof row.time === "string" &&
    /^[0-9a-f]{64}$/.test(`${row.sourceSha256}`) &&
    Object.hasOwn(CERTAINTY, `${row.verdict}`) &&
    [row.score, row.cost].every((figure) => figure === null || typeof figure === "number")
  );
}

export function bestProvenOf(versions: readonly Version[]): Version | undefined {
  return bestOf(versions.filter(({ verdict }) => verdict === "proven"));
}

/** What to say wherever the best version is shown, if it stands above a proven one on a screen's word alone. */
export function doubtAboutBest(versions: readonly Version[]): string | undefined {
  const [best, proven] = [bestOf(versions), bestProvenOf(versions)];
  if (!best || !proven || best === proven) return undefined;
  return `Version ${best.number} is only screened, so its score does not count yet. The best proven one is version ${proven.number}.`;
}
