import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { basename, extname } from "node:path";
import { codeOf } from "../base/errors.js";
import { MAX_FILE_BYTES } from "../wasm/limits.js";

export const EXTENSIONS = { as: ".ts", wat: ".wat", c: ".c", wasm: ".wasm" } as const;

export type Language = keyof typeof EXTENSIONS;

export interface Source {
  /** The file's name without its folder, for messages. It has no effect on the module. */
  name: string;
  language: Language;
  /** As saved. */
  bytes: Uint8Array;
}

export function languageOf(fileName: string): Language | undefined {
  const extension = extname(fileName).toLowerCase();
  return (Object.keys(EXTENSIONS) as Language[]).find((language) => EXTENSIONS[language] === extension);
}

/** Whether a file is `solution.*` in a known language, in any case. */
export function isSolutionName(fileName: string): boolean {
  return /^solution\.[^.]+$/i.test(fileName) && languageOf(fileName) !== undefined;
}

export function textSource(language: Language, text: string): Source {
  return { name: `solution${EXTENSIONS[language]}`, language, bytes: Buffer.from(text) };
}

function encodingOf([first, second]: Uint8Array): string {
  // Without a byte-order mark, UTF-16 shows in the zero half of its first character.
  if ((first === 0xff && second === 0xfe) || (first > 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second > 0)) return "utf-16be";
  return "utf-8";
}

/** Text as editors and shells save it (UTF-8 or UTF-16, with any line ends), with "\n" and no byte-order mark. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes).replace(/\r\n?/g, "\n");
}

/** Reads at most 1 MiB of a regular file, and never blocks on a pipe. Throws if the file is missing. */
export function readSmallFile(
  path: string,
  { followLinks = true } = {},
): { bytes: Buffer } | { reason: string } {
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

export function readSourceFile(
  path: string,
  options: { followLinks?: boolean } = {},
): { source: Source } | { reason: string } {
  const name = basename(path);
  const language = languageOf(name);
  if (!language) return { reason: `${name} is in no known language. Use .ts, .wat, .c or .wasm.` };
  const file = readSmallFile(path, options);
  return "reason" in file ? file : { source: { name, language, bytes: file.bytes } };
}
