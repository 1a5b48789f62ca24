import querystring from "node:querystring";
import type { Converter } from "../machinery/outside/strings.js";

// Node exports this, but its type declarations leave it out.
const { unescapeBuffer } = querystring as unknown as { unescapeBuffer(text: string): Buffer };

function isValid(text: string): boolean {
  try {
    // It would also refuse bytes that are not UTF-8, so escapes are first moved into ASCII.
    decodeURIComponent(text.replace(/%[89a-f]/gi, "%4"));
    return true;
  } catch {
    return false;
  }
}

export const converter: Converter = {
  software: `decodeURIComponent and querystring of Node ${process.versions.node}`,
  convert(input) {
    const text = input.toString("latin1");
    return isValid(text) ? unescapeBuffer(text) : undefined;
  },
};
