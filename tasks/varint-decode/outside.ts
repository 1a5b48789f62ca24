import { pythonDecoder } from "../machinery/outside/blocks.js";
import type { Converter } from "../machinery/outside/strings.js";

export function converter(inputs: readonly Buffer[]): Converter {
  const lines = inputs.map((input) => input.toString("hex"));
  const { software, outputs } = pythonDecoder("varint-decode")(Buffer.from(lines.join("\n")));
  const answers = outputs.toString().split("\n");
  const byInput = new Map(inputs.map((input, n) => [input, answers[n]]));
  return {
    software,
    convert(input) {
      const answer = byInput.get(input) ?? "";
      return answer === "invalid" ? undefined : Buffer.from(answer, "hex");
    },
  };
}
