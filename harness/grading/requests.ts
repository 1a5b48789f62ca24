// What can be asked of a pool, in the library and in `serve` alike. docs/training.md describes it.
import { z } from "zod";
import { UsageError } from "../../base/errors.js";
import {
  ALL_LANGUAGES,
  type Language,
  TEXT_LANGUAGES,
  type TextLanguage,
} from "../../compilers/languages.js";
import { SIZES, type Size } from "../../tasks/machinery/families/family.js";
import { SPLITS, type Split } from "../../tasks/machinery/families/splits.js";
import { HIGHEST_TIER } from "../../tasks/machinery/tiers.js";
import type { Progress } from "../../verifiers/verdict.js";
import type { Start } from "../workspace/workspace.js";
import type { PassingGrade } from "./grade-result.js";

export type GradeEvent =
  | { stage: "screened"; grade: PassingGrade }
  | ({ stage: "proving" } & Progress)
  | ({ stage: "certifying" } & Progress);

export interface TaskRequest {
  /** Such as "int-print", "int-print@1" or "texture-decode:my-seed", or a task's folder. */
  task: string;
  /** An abort rejects with the signal's reason. */
  signal?: AbortSignal;
  /**
   * Told how far the certifying of a new draw has come. A grade that is not quick then tells the provisional
   * score, and how far the proof has come.
   */
  onProgress?: (event: GradeEvent) => void;
}

export interface PromptRequest extends TaskRequest {
  /** By default, the given's. */
  language?: TextLanguage;
  /** By default the given, unless there is none in the language. */
  start?: Start;
}

/** Replaces `old`, which must occur exactly once. */
export interface Edit {
  old: string;
  new: string;
}

export interface SourceRequest extends TaskRequest {
  /** The text of the solution, or the bytes of its file. */
  source?: string | Uint8Array;
  /** In place of `source`: the `sourceId` of an earlier answer. */
  base?: string;
  /** A change to make to `source` or `base` first. */
  edit?: Edit;
  /** By default that of `base`, or else "as", for AssemblyScript. */
  language?: Language;
  /** Seconds of compiling, screening and proving, after which the answer is `undecided`. Waiting is not counted. */
  timeLimit?: number;
}

export interface GradeRequest extends SourceRequest {
  /** Only screen: the same score, provisional. */
  quick?: boolean;
  /** The budget of the proof, from 1, the default, to 3. An `undecided` result names the `nextTier` to try. */
  tier?: number;
  /** The score above which `gain` is counted. By default 0, the given's. */
  startScore?: number;
}

export interface ProfileRequest extends SourceRequest {
  /** Count only the class of the workload whose name contains this. */
  class?: string;
}

export interface TryRequest extends SourceRequest {
  /** As for `jbench try --input`. */
  input: string;
}

export interface DrawsRequest {
  /** Such as "texture-decode" or "texture-decode@1". By default all families take turns. */
  family?: string;
  /** By default "small". */
  size?: Size;
  /** By default "train". */
  split?: Split;
  /** By default 1. */
  count?: number;
  /** How many to skip. */
  first?: number;
}

/** Their names take some 40 MB. */
const MOST_DRAWS = 1_000_000;
/** A timer cannot wait much longer. */
const MOST_SECONDS = 2_000_000;

const task = z.string('give a name, such as "int-print"');
const sourceRequest = z.object({
  task,
  source: z
    .union([z.string(), z.instanceof(Uint8Array)], "give the text of the solution, or the bytes of its file")
    .optional(),
  base: z.string().optional(),
  edit: z.strictObject({ old: z.string(), new: z.string() }).optional(),
  language: z.enum(ALL_LANGUAGES).optional(),
  timeLimit: z.number().positive("give seconds above 0").max(MOST_SECONDS).optional(),
});
const TIERS = `give a whole number from 1 to ${HIGHEST_TIER}`;

export const REQUESTS = {
  tasks: z.object({}),
  draws: z.object({
    family: z.string().optional(),
    size: z.enum(SIZES).optional(),
    split: z.enum(SPLITS).optional(),
    count: z
      .int()
      .min(0)
      .max(MOST_DRAWS, `ask for ${MOST_DRAWS} at a time, and go on with "first"`)
      .optional(),
    first: z
      .int()
      .min(0)
      .max(2 ** 52)
      .optional(),
  }),
  prompt: z.object({
    task,
    language: z.enum(TEXT_LANGUAGES).optional(),
    start: z.enum(["given", "plain"]).optional(),
  }),
  grade: sourceRequest.extend({
    tier: z.int(TIERS).min(1, TIERS).max(HIGHEST_TIER, TIERS).optional(),
    startScore: z.number().optional(),
  }),
  profile: sourceRequest.extend({ class: z.string().optional() }),
  try: sourceRequest.extend({ input: z.string() }),
};

export function checked<T>(schema: z.ZodType<T>, value: unknown, what = "request"): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) =>
    path.length ? `${path.join(".")}: ${message}` : message,
  );
  throw new UsageError(`The ${what} is not valid: ${problems.join("; ")}.`);
}
