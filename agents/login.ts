import {
  chmodSync,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { reclaimFolder, tolerantly, vacate } from "../harness/agent/agent-folder.js";
import type { SharedFile } from "../harness/agent/sandbox.js";
import { BusyError, lockFolder } from "../harness/run/lock.js";
import type { FileLogin } from "./adapter.js";
import { readLeftFile } from "./home-files.js";
import { shellQuote } from "./programs.js";

const RETRY_MS = 1000;
/** The agent can write the lent file, and all output is searched for each token. */
const MOST_TOKENS = 32;

/** $JBENCH_LOGINS, or else `jbench/logins` in the user's configuration folder. */
function loginsFolder(): string {
  const { JBENCH_LOGINS, XDG_CONFIG_HOME } = process.env;
  return resolve(JBENCH_LOGINS || join(XDG_CONFIG_HOME || join(homedir(), ".config"), "jbench/logins"));
}

function isJson(bytes: Buffer | undefined): boolean {
  try {
    return typeof JSON.parse(`${bytes}`) === "object";
  } catch {
    return false;
  }
}

/**
 * A login made for jbench alone. Its refresh token works only once, so two runs at a time would log each other out,
 * and every new token has to come back. Runs therefore take turns to borrow it. The borrowed file lies outside the
 * run, in a folder of its own that is emptied afterwards, so that one run can leave nothing there for the next.
 */
export class DedicatedLogin {
  readonly #login: FileLogin;
  readonly #folder: string;
  readonly #kept: string;
  readonly #lent: string;

  constructor(agent: string, login: FileLogin) {
    this.#login = login;
    this.#folder = join(loginsFolder(), agent);
    this.#kept = join(this.#folder, login.file);
    this.#lent = join(this.#folder, "in-use", basename(login.file));
  }

  get exists(): boolean {
    return existsSync(this.#kept);
  }

  /** An empty environment keeps variables such as CODEX_HOME from leading to the user's everyday login. */
  get command(): string {
    const home = shellQuote(this.#folder);
    return `mkdir -p ${home} && env -i PATH="$PATH" TERM="$TERM" HOME=${home} ${this.#login.command}`;
  }

  /** Valid while the login is reserved. */
  get shared(): SharedFile {
    return { file: this.#lent, at: this.#login.file, pinned: this.#login.pinned };
  }

  /** Its tokens: every long word among the values. The CLI may be halfway through a write, so nothing is parsed. */
  secrets(): string[] {
    const text = `${readLeftFile(this.#kept)} ${readLeftFile(this.#lent)}`;
    return (text.match(/(?<=:\s{0,64}")[^"\s]{24,}(?=")/g) ?? []).slice(0, MOST_TOKENS);
  }

  async reserve(signal?: AbortSignal, onWait?: () => void): Promise<() => Promise<void>> {
    const unlock = await this.#lock(signal, onWait);
    try {
      // A harness that was killed has not given it back.
      this.#takeBack();
      mkdirSync(dirname(this.#lent), { mode: 0o700 });
      writeFileSync(this.#lent, readFileSync(this.#kept), { mode: 0o600 });
    } catch (error) {
      unlock();
      throw error;
    }
    return async () => {
      try {
        this.#takeBack();
      } finally {
        unlock();
      }
    };
  }

  /** Keeps the lent file, unless it is damaged or the user has logged in again since it was written. */
  #takeBack(): void {
    const inUse = reclaimFolder(dirname(this.#lent));
    if (isJson(readLeftFile(this.#lent))) {
      const keptAt = statSync(this.#kept, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      chmodSync(this.#lent, 0o600);
      if (statSync(this.#lent).mtimeMs >= keptAt) renameSync(this.#lent, this.#kept);
    }
    const aside = vacate(inUse);
    if (aside) tolerantly(() => rmSync(aside, { recursive: true, force: true }));
  }

  async #lock(signal?: AbortSignal, onWait?: () => void): Promise<() => void> {
    for (let attempt = 0; ; attempt++) {
      try {
        return await lockFolder(this.#folder);
      } catch (error) {
        if (!(error instanceof BusyError)) throw error;
      }
      if (attempt === 0) onWait?.();
      await sleep(RETRY_MS, undefined, { signal });
    }
  }
}
