/** The user asked for something that cannot be done. The message names the cause and the fix. Exit 2. */
export class UsageError extends Error {
  override name = "UsageError";
}

/** jbench or the machine failed. Never recorded against a submission. Exit 3. */
export class MachineError extends Error {
  override name = "MachineError";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as "ENOENT". */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error ? (error as NodeJS.ErrnoException).code : undefined;
}
