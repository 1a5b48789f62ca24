import { formatDuration } from "../../base/format.js";
import { plural } from "../labels.js";
import type { Estimate } from "./claims.js";
import type { AuditMode, AuditReport } from "./report.js";

const SHOWN_FAILURES = 20;

const SUCCESS: Record<AuditMode, string> = {
  full: "Reproduced: every claim that was checked holds.",
  best: "Reproduced in part (--best): only the points behind reported numbers were proven. The others were screened.",
  quick: "Reproduced in part (--quick): submissions were only screened. No point was proven.",
};

const LIMITS =
  "An audit cannot show that times, tokens and costs are honest, that the named model did the work, " +
  "or that no run was left out.";

export function estimateAsText({ sources, proofs, coreSeconds }: Estimate, threads: number): string {
  const time = formatDuration(Math.ceil(coreSeconds / threads));
  return `To do: ${plural(sources, "source")} to rebuild and score, and ${plural(proofs, "proof")}. Estimate: about ${time} on ${plural(threads, "thread")}.`;
}

export function reportAsText({ mode, reproduced, digest, checked, failures, notes }: AuditReport): string {
  if (!reproduced) {
    const more = failures.length - SHOWN_FAILURES;
    return [
      `NOT reproduced: ${plural(failures.length, "failure")}. Any later checks were left out.`,
      ...failures.slice(0, SHOWN_FAILURES).map((failure) => `  ${failure}`),
      ...(more > 0 ? [`  …and ${more} more, which --json lists.`] : []),
    ].join("\n");
  }
  return [
    SUCCESS[mode],
    `  ${plural(checked.runs, "ledger")} whole, and ${plural(checked.files, "file")} true to their hashes`,
    `  ${plural(checked.sources, "source")} rebuilt`,
    `  ${plural(checked.verdicts, "module")} scored or refuted again`,
    `  ${plural(checked.proofs, "module")} proven again`,
    checked.derivedFiles > 0 && `  ${plural(checked.derivedFiles, "file")} of tables and pages derived again`,
    ...notes.map((note) => `Note: ${note}`),
    digest && `Digest: ${digest}`,
    LIMITS,
  ]
    .filter(Boolean)
    .join("\n");
}
