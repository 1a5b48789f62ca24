// The harness's only way into a folder that an agent can write. The agent may swap any part of a path for a link
// between two system calls, so a folder is opened first, checked by its descriptor, and used through that alone.
// Every `root` here is a real path whose parent the agent cannot write.
import { randomBytes } from "node:crypto";
import {
  chmodSync,
  closeSync,
  constants,
  type Dirent,
  existsSync,
  lstatSync,
  mkdirSync,
  opendirSync,
  openSync,
  realpathSync,
  renameSync,
  unlinkSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf } from "../../base/errors.js";

/** Where descriptors have no paths there is no sandbox either, so a link gains an agent nothing. */
const DESCRIPTORS = existsSync("/proc/self/fd") ? "/proc/self/fd" : undefined;
const OWNER_RIGHTS = 0o700;
const DEEPEST = 32;
/** What an agent can cause by removing, replacing, locking, leasing or running its files. */
const AGENTS_DOING =
  /^E(NOENT|NOTDIR|ISDIR|EXIST|NOTEMPTY|LOOP|ACCES|PERM|NAMETOOLONG|AGAIN|TXTBSY|BUSY|NXIO|OPNOTSUPP|MLINK)$/;

/** Gives undefined if the state of an agent's files makes `work` fail. The machine's failures are thrown. */
export function tolerantly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!AGENTS_DOING.test(codeOf(error) ?? "")) throw error;
    return undefined;
  }
}

export interface HeldFolder {
  /** Leads to this very folder until it is released, whatever is renamed. Add one name to it, and follow no link. */
  path: string;
  release(): void;
}

/** Undefined unless a folder is there, with no link on the way. `create` makes those that are missing. */
export function holdFolder(root: string, relative: string, { create = false } = {}): HeldFolder | undefined {
  const real = join(root, relative);
  if (create && real !== root) {
    inFolder(root, dirname(relative), (parent) => mkdirSync(join(parent, basename(relative))), { create });
  }
  const descriptor = tolerantly(() => openSync(real, constants.O_RDONLY | constants.O_DIRECTORY));
  if (descriptor === undefined) return undefined;
  const path = DESCRIPTORS ? `${DESCRIPTORS}/${descriptor}` : real;
  const release = () => closeSync(descriptor);
  if (tolerantly(() => realpathSync.native(path)) === real) return { path, release };
  release();
  return undefined;
}

/** Does `work`, tolerantly, while the folder is held. */
export function inFolder<T>(
  root: string,
  relative: string,
  work: (path: string) => T,
  options?: { create?: boolean },
): T | undefined {
  const folder = holdFolder(root, relative, options);
  try {
    return folder && tolerantly(() => work(folder.path));
  } finally {
    folder?.release();
  }
}

/** A descriptor, for the caller to close. Neither a pipe nor a lease makes this wait. */
export function openAgentFile(root: string, relative: string, flags: number): number | undefined {
  return inFolder(root, dirname(relative), (folder) =>
    openSync(join(folder, basename(relative)), flags | constants.O_NOFOLLOW | constants.O_NONBLOCK),
  );
}

/** Up to `most` entries of a held folder, which may have millions. */
export function entriesOf(folder: string, most: number): Dirent[] {
  const listing = opendirSync(folder);
  try {
    const entries: Dirent[] = [];
    while (entries.length < most) {
      const entry = listing.readSync();
      if (!entry) break;
      entries.push(entry);
    }
    return entries;
  } finally {
    listing.closeSync();
  }
}

/** The regular files among the first `most` entries under a folder, shallowest first, with paths from `root`. */
export function filesUnder(
  root: string,
  relative: string,
  most: number,
): { files: { path: string; size: number; allocated: number }[]; isWhole: boolean } {
  const found: ReturnType<typeof filesUnder> = { files: [], isWhole: true };
  const folders = [{ path: relative, depth: 0 }];
  let left = most;
  for (const { path: under, depth } of folders) {
    inFolder(root, under, (folder) => {
      for (const { name } of entriesOf(folder, left)) {
        left--;
        const stats = tolerantly(() => lstatSync(join(folder, name)));
        const path = join(under, name);
        if (stats?.isFile()) found.files.push({ path, size: stats.size, allocated: 512 * stats.blocks });
        else if (stats?.isDirectory() && depth < DEEPEST) folders.push({ path, depth: depth + 1 });
        else if (stats?.isDirectory()) found.isWhole = false;
      }
    });
    if (left === 0) return { ...found, isWhole: false };
  }
  return found;
}

/** Frees a name. A folder is only moved aside, since it may be too large, too deep or too locked to remove. */
export function vacate(path: string): string | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) return void (stats && unlinkSync(path));
  const aside = `${path}.moved-${randomBytes(4).toString("hex")}`;
  renameSync(path, aside);
  return aside;
}

/**
 * Makes `root`, and each folder on the way to `relative`, a real folder that its owner can use, whatever was left
 * there. Gives the last one's path. Only for when the agent's processes are gone.
 */
export function reclaimFolder(root: string, relative = "."): string {
  const path = join(root, relative);
  if (relative !== ".") reclaimFolder(root, dirname(relative));
  const stats = lstatSync(path, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) {
    vacate(path);
    mkdirSync(path, { recursive: true, mode: OWNER_RIGHTS });
  } else if ((stats.mode & OWNER_RIGHTS) !== OWNER_RIGHTS) chmodSync(path, stats.mode | OWNER_RIGHTS);
  return path;
}
