import { basename, extname } from "node:path";
import { readSmallFile, type Unreadable } from "../base/small-file.js";
import { ALL_LANGUAGES, EXTENSIONS, extensionsInWords, type Language } from "./languages.js";

export interface Source {
  /** The file's name without its folder, for messages. It has no effect on the module. */
  name: string;
  language: Language;
  /** As saved. */
  bytes: Uint8Array;
}

export function languageOf(fileName: string): Language | undefined {
  const extension = extname(fileName).toLowerCase();
  return ALL_LANGUAGES.find((language) => EXTENSIONS[language] === extension);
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

export function readSourceFile(
  path: string,
  options: { followLinks?: boolean } = {},
): { source: Source } | Unreadable {
  const name = basename(path);
  const language = languageOf(name);
  if (!language) return { reason: `${name} is in no known language. Use ${extensionsInWords()}.` };
  const file = readSmallFile(path, options);
  return "reason" in file ? file : { source: { name, language, bytes: file.bytes } };
}
