import { sum } from "../machinery/families/drawing.js";
import { DIRECT, type Format, formsOf, spellingsOf, type TextClass } from "./format.js";
import { type Kernel, kernelsOf, longestOf, type Reach } from "./sources/kernels.js";

function stepOf(format: Format, kernel: Kernel, { vectors }: Reach): number {
  const spellings = spellingsOf(format, kernel.forms);
  const decoding = longestOf(kernel) === 1 ? 30 : kernel.laneBytes === 2 ? 45 : 52;
  const encoding = spellings.length === 1 ? 5 : sum(spellings.map(({ bytes }) => 4 + 4 * bytes.length)) + 12;
  return 45 + (vectors * (decoding + encoding) * 9) / 8;
}

/**
 * Roughly the given's work for ten bytes of the workload. It only keeps draws alike, and its numbers are its own: a draw
 * must not move with the cost table.
 */
export function effortOf(format: Format, reach: Reach): number {
  const kernels = kernelsOf(format, reach);
  const forms = formsOf(format);
  const forOneByte = ({ weights, stay }: TextClass) => {
    const used = kernels.filter((kernel) => kernel.forms.slice(1).some(({ name }) => weights[name] > 0));
    if (used.length === 0) return 1.3;
    const step = sum(used.map((kernel) => stepOf(format, kernel, reach))) / used.length;
    const tokenBytes = sum(forms.map(({ name, bytes }) => (weights[name] ?? 0) * bytes.length)) / 100;
    if (used.length > 1) return (step + 70) / (5 * tokenBytes);
    if (weights[DIRECT.name] > 90) return (step + 110) / (35 * tokenBytes);
    return (stay > 0 ? 0.9 : 1) * (step / (reach.vectors * used[0].tokens * tokenBytes));
  };
  const total = sum(format.classes.map((text) => text.share * forOneByte(text)));
  return Math.round((10 * total) / sum(format.classes.map(({ share }) => share)));
}
