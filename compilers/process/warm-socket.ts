import { lstatSync, mkdirSync, readdirSync, statSync } from "node:fs";
import { connect, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { codeOf } from "../../base/errors.js";
import { sha256 } from "../../base/hash.js";
import { manifest, packageFile } from "../../base/package.js";

/** What macOS allows, less the suffix under which a socket is made. */
const MAX_PATH_BYTES = 103 - 8;
const GREETING_MS = 2000;

/**
 * Where the warm compiler of this user and this installation listens. There is none if it is turned off, or
 * if no folder can be had that only this user may enter. A sandbox has its own /tmp, and so its own compiler.
 */
export function warmSocketPath(): string | undefined {
  const user = process.getuid?.();
  if (user === undefined || process.env.JBENCH_WARM === "0") return undefined;
  const folder = resolve(tmpdir(), `jbench-${user}`);
  try {
    mkdirSync(folder, { mode: 0o700, recursive: true });
    const stats = lstatSync(folder);
    if (!stats.isDirectory() || stats.uid !== user || stats.mode & 0o077) return undefined;
    const path = join(folder, sha256(installation()).slice(0, 16));
    return Buffer.byteLength(path) <= MAX_PATH_BYTES ? path : undefined;
  } catch (error) {
    if (codeOf(error)) return undefined;
    throw error;
  }
}

/** It changes with every upgrade or build, so a compiler never serves a jbench other than its own. */
function installation(): string {
  const code = packageFile("dist/compilers");
  const written = readdirSync(code, { recursive: true, encoding: "utf8" }).map(
    (file) => statSync(join(code, file)).ctimeMs,
  );
  return JSON.stringify([manifest, code, written, process.version]);
}

/** A compiler greets each caller with one byte. One that is absent, or stopped, gives no connection. */
export function connectToWarm(path: string): Promise<Socket | undefined> {
  return new Promise((resolve) => {
    const socket = connect({ path, timeout: GREETING_MS });
    socket
      .on("error", () => {})
      .once("timeout", () => socket.destroy())
      .once("close", () => resolve(undefined))
      .once("data", () => resolve(socket.setTimeout(0)));
  });
}
