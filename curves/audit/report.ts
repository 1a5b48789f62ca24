import { DamageError } from "../../harness/run/stored-json.js";

/** `best` proves only the points behind reported numbers, and `quick` proves nothing. */
export type AuditMode = "full" | "best" | "quick";

/** What `jbench audit --json` prints. */
export interface AuditReport {
  schema: 1;
  mode: AuditMode;
  /** Whether every claim that this mode checks was reproduced. */
  reproduced: boolean;
  /** The hash that pins what was audited: a site's manifest, or a single run's last row. */
  digest: string | null;
  checked: {
    runs: number;
    files: number;
    sources: number;
    verdicts: number;
    proofs: number;
    derivedFiles: number;
  };
  /** Each begins with the place. */
  failures: string[];
  /** What could not be checked here. None of these is a failure. */
  notes: string[];
}

export function emptyReport(mode: AuditMode): AuditReport {
  const checked = { runs: 0, files: 0, sources: 0, verdicts: 0, proofs: 0, derivedFiles: 0 };
  return { schema: 1, mode, reproduced: false, digest: null, checked, failures: [], notes: [] };
}

/** Runs a check that throws on damage, and records the damage as a failure. */
export function noting<T>(report: AuditReport, check: () => T): T | undefined {
  try {
    return check();
  } catch (error) {
    return noteDamage(report, error);
  }
}

export function noteDamage(report: AuditReport, error: unknown): undefined {
  if (!(error instanceof DamageError)) throw error;
  report.failures.push(error.message);
}

/** Engines may differ in the last bits of a logarithm or a power. */
export function isClose(a: number, b: number): boolean {
  return Math.abs(a - b) <= 1e-12 * Math.max(1, Math.abs(a));
}
