import type { Counterexample, Method } from "../../verifiers/verdict.js";

interface GradeOfTask {
  schema: 1;
  task: string;
  taskVersion: number;
  taskDigest: string;
  givenCost: number;
}

/** What counts against the limit on size. `code` includes the globals, and `data` is the data's span. */
export interface BytesUsed {
  code: number;
  data: number;
  limit: number;
}

/** `screened` has the same score as `proven` would, but it is provisional. */
export interface PassingGrade extends GradeOfTask {
  verdict: "proven" | "screened";
  /** log2(givenCost / cost) */
  score: number;
  cost: number;
  bytes: BytesUsed;
  /** How a block task was proven. */
  method?: Method;
  /** Null where the domain is infinite, or too large to count exactly. */
  inputsChecked: number | null;
  moduleSha256: string;
}

interface FailingGrade extends GradeOfTask {
  score: null;
  cost: null;
  inputsChecked: null;
}

export interface WrongGrade extends FailingGrade {
  verdict: "wrong";
  moduleSha256: string;
  counterexample: Counterexample;
}

export interface UnscoredGrade extends FailingGrade {
  verdict: "rejected" | "undecided";
  /** Null when the source did not compile. */
  moduleSha256: string | null;
  reason: string;
  /** The tier at which a proof was undecided. */
  tier?: number;
  /** The lowest tier that could decide it. Absent if none could. */
  nextTier?: number;
  /** The request's own time limit ran out. */
  timedOut?: true;
}

/** What `jbench grade --json` prints. */
export type Grade = PassingGrade | WrongGrade | UnscoredGrade;

export function passes(grade: Grade): grade is PassingGrade {
  return grade.verdict === "proven" || grade.verdict === "screened";
}
