import type { Converter } from "../machinery/outside/strings.js";

// As Latin-1, each byte is one character, and JSON.stringify leaves those from 0x7f up alone.
export const converter: Converter = {
  software: `JSON.stringify of Node ${process.versions.node}`,
  convert: (input) => Buffer.from(JSON.stringify(input.toString("latin1")).slice(1, -1), "latin1"),
};
