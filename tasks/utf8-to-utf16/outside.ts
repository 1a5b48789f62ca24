import type { Converter } from "../machinery/outside/strings.js";

const decoder = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

export const converter: Converter = {
  software: `TextDecoder and Buffer of Node ${process.versions.node}`,
  convert(input) {
    try {
      return Buffer.from(decoder.decode(input), "utf16le");
    } catch {
      return undefined;
    }
  },
};
