import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../../base/errors.js";

const POLL_MS = 40;

function stateOf(path: string): string | undefined {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
  } catch (error) {
    if (codeOf(error)) return undefined;
    throw error;
  }
}

/**
 * Runs `work` now and after each save of a file, until `signal` aborts. A save aborts the work before it. Polling
 * also sees editors that rename a new file into place, and folders shared with a container.
 */
export async function onEachSave(
  path: string,
  signal: AbortSignal,
  work: (stale: AbortSignal) => Promise<void>,
): Promise<never> {
  const failed = new AbortController();
  const ended = AbortSignal.any([signal, failed.signal]);
  let current = { stale: new AbortController(), done: Promise.resolve() };
  const stopCurrent = () => {
    current.stale.abort();
    return current.done;
  };
  let handled: string | undefined;
  try {
    for (let before = stateOf(path); ; await sleep(POLL_MS, undefined, { signal: ended })) {
      const now = stateOf(path);
      // A file that is missing, or changed since the last look, is still being saved.
      if (now !== undefined && now === before && now !== handled) {
        handled = now;
        await stopCurrent();
        const stale = new AbortController();
        const done = work(stale.signal).catch((error) => {
          if (!stale.signal.aborted) failed.abort(error);
        });
        current = { stale, done };
      }
      before = now;
    }
  } catch (error) {
    throw failed.signal.reason ?? error;
  } finally {
    await stopCurrent();
  }
}
