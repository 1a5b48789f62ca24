import { UsageError } from "../../base/errors.js";
import type { TaskVerifier } from "./task-verifier.js";

/** A verifier sees only modules, and calls the oracle's source this, as a compiler calls every file `solution.*`. */
const USUAL_NAME = "oracle.ts";

/** The same verifier, whose messages about the oracle name `file`. */
export function namingOracle(file: string, verifier: TaskVerifier): TaskVerifier {
  if (file === USUAL_NAME) return verifier;
  const rethrow = (error: unknown): never => {
    if (error instanceof UsageError) error.message = error.message.replaceAll(USUAL_NAME, file);
    throw error;
  };
  const renaming = <T>(work: () => T): T => {
    try {
      return work();
    } catch (error) {
      return rethrow(error);
    }
  };
  const renamingLater = async <T>(work: () => Promise<T>): Promise<T> => renaming(work).catch(rethrow);
  return {
    prepare: () => renaming(() => verifier.prepare?.()),
    screen: (...args) => renaming(() => verifier.screen(...args)),
    attempt: (...args) => renaming(() => verifier.attempt(...args)),
    prove: (...args) => renamingLater(() => verifier.prove(...args)),
    certify: (...args) => renamingLater(() => verifier.certify(...args)),
    brokenCondition: (context) =>
      renamingLater(async () => (await verifier.brokenCondition?.(context))?.replaceAll(USUAL_NAME, file)),
  };
}
