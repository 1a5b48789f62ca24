// The whole site in one download. It holds the manifest, so the manifest cannot list it, and an audit compares it
// with the files themselves.

import { createHash } from "node:crypto";
import { closeSync, createReadStream, createWriteStream, fstatSync, openSync, readSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { codeOf } from "../../base/errors.js";
import { TAR_END, tarHeader, tarPadding } from "../../harness/run/tar.js";
import { ARCHIVE_FOLDER, type Manifest, SITE_FILES } from "./manifest.js";

const PIECE_BYTES = 2 ** 20;

function* tarOf(folder: string, { files }: Manifest): Generator<Buffer> {
  for (const file of [SITE_FILES.manifest, ...Object.keys(files)]) {
    const descriptor = openSync(join(folder, file), "r");
    try {
      const { size } = fstatSync(descriptor);
      yield tarHeader(`${ARCHIVE_FOLDER}/${file}`, size);
      for (let offset = 0; offset < size; offset += PIECE_BYTES) {
        const piece = Buffer.alloc(Math.min(PIECE_BYTES, size - offset));
        readSync(descriptor, piece, 0, piece.length, offset);
        yield piece;
      }
      yield tarPadding(size);
    } finally {
      closeSync(descriptor);
    }
  }
  yield TAR_END;
}

export function writeArchive(folder: string, manifest: Manifest, signal?: AbortSignal): Promise<void> {
  const gzip = createGzip({ level: 1, chunkSize: PIECE_BYTES });
  return pipeline(tarOf(folder, manifest), gzip, createWriteStream(join(folder, SITE_FILES.archive)), {
    signal,
  });
}

/** Whether the archive holds the site's files and nothing else. The manifest's hashes must already hold. */
export async function isArchiveTrue(folder: string, manifest: Manifest): Promise<boolean> {
  const [expected, actual] = [createHash("sha256"), createHash("sha256")];
  let left = 0;
  for (const piece of tarOf(folder, manifest)) {
    expected.update(piece);
    left += piece.length;
  }
  // Stops at the first byte too many, however much more would come.
  const tooLong = new AbortController();
  const hash = async (pieces: AsyncIterable<Buffer>) => {
    for await (const piece of pieces) {
      actual.update(piece);
      left -= piece.length;
      if (left < 0) tooLong.abort();
    }
  };
  try {
    await pipeline(createReadStream(join(folder, SITE_FILES.archive)), createGunzip(), hash, tooLong);
  } catch (error) {
    if (left < 0 || codeOf(error)?.startsWith("Z_")) return false;
    throw error;
  }
  return actual.digest("hex") === expected.digest("hex");
}
