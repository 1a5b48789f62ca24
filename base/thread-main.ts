import { MachineError, UsageError } from "./errors.js";

/** An error loses its class on the way to another thread, so those that set an exit code travel as values. */
export type ThreadReply<Result> = { result: Result } | { usageError: string } | { machineError: string };

/** The entry point of every ThreadPool's threads. */
export default async function reply({
  url,
  job,
}: {
  url: string;
  job: object;
}): Promise<ThreadReply<unknown>> {
  try {
    return { result: await (await import(url)).default(job) };
  } catch (error) {
    if (error instanceof UsageError) return { usageError: error.message };
    if (error instanceof MachineError) return { machineError: error.message };
    throw error;
  }
}
