// The part of POSIX tar that a site needs: regular files, with no owner and no time, so that equal files give equal bytes.

const BLOCK = 512;
const LONGEST_NAME = 100;
const FIELDS = {
  mode: 100,
  owner: 108,
  group: 116,
  size: 124,
  time: 136,
  checksum: 148,
  type: 156,
  magic: 257,
};

export const TAR_END = Buffer.alloc(2 * BLOCK);

function header(name: string, size: number, type: "0" | "x"): Buffer {
  const block = Buffer.alloc(BLOCK);
  const octal = (value: number, digits: number) => value.toString(8).padStart(digits, "0");
  block.write(name, 0, LONGEST_NAME);
  block.write(octal(0o644, 7), FIELDS.mode);
  for (const field of [FIELDS.owner, FIELDS.group]) block.write(octal(0, 7), field);
  block.write(octal(size, 11), FIELDS.size);
  block.write(octal(0, 11), FIELDS.time);
  block.write(`${" ".repeat(8)}${type}`, FIELDS.checksum);
  block.write("ustar\u000000", FIELDS.magic);
  const checksum = block.reduce((sum, byte) => sum + byte);
  block.write(`${octal(checksum, 6)}\0`, FIELDS.checksum);
  return block;
}

/** What goes before a file's bytes. A long name takes an extended header. */
export function tarHeader(name: string, size: number): Buffer {
  if (Buffer.byteLength(name) <= LONGEST_NAME) return header(name, size, "0");
  // The record begins with its own length, digits included.
  const rest = Buffer.byteLength(` path=${name}\n`);
  const record = Buffer.from(`${rest + String(rest + String(rest).length).length} path=${name}\n`);
  const extended = [header("long-name", record.length, "x"), record, tarPadding(record.length)];
  return Buffer.concat([...extended, header(name, size, "0")]);
}

/** What goes after them. */
export function tarPadding(size: number): Buffer {
  return TAR_END.subarray(0, -size & (BLOCK - 1));
}

/** The files of an archive, or null unless it is just as `tarHeader` would write files with short names. */
export function untar(archive: Buffer): Map<string, Buffer> | null {
  const files = new Map<string, Buffer>();
  let offset = 0;
  while (!archive.subarray(offset).equals(TAR_END)) {
    const block = archive.subarray(offset, offset + BLOCK);
    const [name] = block.toString("utf8", 0, LONGEST_NAME).split("\0");
    const size = Number.parseInt(block.toString("latin1", FIELDS.size, FIELDS.time), 8);
    if (!(size >= 0) || !block.equals(header(name, size, "0"))) return null;
    files.set(name, archive.subarray(offset + BLOCK, offset + BLOCK + size));
    offset += BLOCK + size + tarPadding(size).length;
  }
  return files;
}
