import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { basename } from "node:path";
import { codeOf } from "./errors.js";

export const MAX_FILE_BYTES = 2 ** 20;

export interface Unreadable {
  reason: string;
  /** It may become readable without any change that its metadata shows. */
  isBusy?: boolean;
}

/** Reads at most 1 MiB of a regular file, and never blocks on a pipe or a lease. Throws if the file is missing. */
export function readSmallFile(path: string, { followLinks = true } = {}): { bytes: Buffer } | Unreadable {
  const name = basename(path);
  const notRegular = { reason: `${name} is not a regular file. Save it as one.` };
  let descriptor: number;
  try {
    descriptor = openSync(
      path,
      constants.O_RDONLY | constants.O_NONBLOCK | (followLinks ? 0 : constants.O_NOFOLLOW),
    );
  } catch (error) {
    if (codeOf(error) === "ELOOP")
      return { reason: `${name} is a symbolic link. Save it as a regular file.` };
    if (codeOf(error) === "EACCES") return { reason: `${name} cannot be read. Change its permissions.` };
    if (codeOf(error) === "EAGAIN")
      return { reason: `Another process holds a lease on ${name}. Close the file there.`, isBusy: true };
    if (codeOf(error) === "ENXIO" || codeOf(error) === "EOPNOTSUPP") return notRegular;
    throw error;
  }
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) return notRegular;
    if (stats.size > MAX_FILE_BYTES)
      return { reason: `${name} is over the limit of 1 MiB. Make it smaller.` };
    const bytes = Buffer.alloc(stats.size);
    return { bytes: bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0)) };
  } finally {
    closeSync(descriptor);
  }
}
