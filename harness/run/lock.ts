import { randomBytes, randomInt } from "node:crypto";
import { lutimesSync, readdirSync, readFileSync, statSync, unlinkSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, UsageError } from "../../base/errors.js";
import { writeAtomically } from "../../base/files.js";
import { readSmallFile } from "../../base/small-file.js";
import { tolerantly } from "../agent/agent-folder.js";

const PREFIX = ".lock-";
const ATTEMPTS = 4;
const REFRESH_MS = 15_000;
/** A holder on another machine cannot be asked, so its claim lasts this long after its last refresh. */
const REMOTE_LIFE_MS = 60_000;

interface Claim {
  host: string;
  pid: number;
  birth: string;
  /** Of the folder, so that a copy of a locked folder is free. */
  inode: string;
}

/** The folder is in another process's hands. */
export class BusyError extends UsageError {
  override name = "BusyError";
}

export function isLockFile(name: string): boolean {
  return name.startsWith(PREFIX);
}

/** What tells a living process from an earlier one with its number. Undefined if it is dead. */
function birthOf(pid: number): string | undefined {
  try {
    if (process.platform !== "linux") return process.kill(pid, 0) && "";
    const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
    const [state, ...fields] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return state === "Z" ? undefined : fields[18];
  } catch (error) {
    return codeOf(error) === "EPERM" ? "" : undefined;
  }
}

function livingClaim(path: string, own: Claim): Claim | undefined {
  try {
    const file = readSmallFile(path, { followLinks: false });
    if ("reason" in file) return undefined;
    const claim: Claim = JSON.parse(file.bytes.toString());
    if (claim.inode !== own.inode) return undefined;
    const lives =
      claim.host === own.host
        ? birthOf(claim.pid) === claim.birth
        : Date.now() - statSync(path).mtimeMs < REMOTE_LIFE_MS;
    return lives ? claim : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Takes a folder for this process, and gives the function that frees it. A killed holder's claim is void at
 * once. Each contender writes its claim before it looks for others, so two can never both see none.
 * `label` names the folder in messages.
 */
export async function lockFolder(folder: string, label = folder): Promise<() => void> {
  const inode = String(statSync(folder, { bigint: true }).ino);
  const own: Claim = { host: hostname(), pid: process.pid, birth: birthOf(process.pid) ?? "", inode };
  const name = PREFIX + randomBytes(8).toString("hex");
  const path = join(folder, name);
  for (let attempt = 1; ; attempt++) {
    writeAtomically(path, JSON.stringify(own));
    const others = readdirSync(folder).filter((other) => isLockFile(other) && other !== name);
    const holder = others.map((other) => livingClaim(join(folder, other), own)).find(Boolean);
    if (!holder) {
      for (const other of others) if (!livingClaim(join(folder, other), own)) remove(join(folder, other));
      break;
    }
    remove(path);
    if (attempt === ATTEMPTS) {
      throw new BusyError(
        `${label} is in use by another jbench (process ${holder.pid} on ${holder.host}). ` +
          "Wait for it to end, or stop it.",
      );
    }
    await sleep(randomInt(10, 100));
  }

  const refresh = setInterval(() => {
    try {
      lutimesSync(path, new Date(), new Date());
    } catch {
      // If the folder is gone, its holder finds out by more important writes.
    }
  }, REFRESH_MS).unref();
  return () => {
    clearInterval(refresh);
    remove(path);
  };
}

function remove(path: string): void {
  tolerantly(() => unlinkSync(path));
}
