import { sum } from "../../machinery/families/drawing.js";
import { DIRECT, type Form, type Format, type Section, spellingsOf, valuesOf } from "../format.js";

/** The given's vector code for one section among direct bytes. */
export interface Kernel {
  name: string;
  /** The direct form, and then the others, shortest first. */
  forms: Form[];
  lengthBy: Section["lengthBy"];
  laneBytes: 2 | 4;
  /** In one vector. */
  tokens: number;
}

/** How much a step of the given takes on. More is cheaper to run, and dearer to prove. */
export interface Reach {
  /** Vectors of tokens in a step. */
  vectors: number;
  /** In a kernel's table. A row's number is one byte. */
  mostRows: number;
  /**
   * For a code whose top bits alone say which tokens are valid, with one spelling. As in Masked VByte, the keys are then cut
   * from one mask of the window, and each says how much its vector takes. A vector takes at most 12 bytes, so four fit.
   */
  byKey?: boolean;
}

const MOST_KEY_BITS = 12;
/** Upper bounds, for what shares the 32 KiB with the kernels' own tables. */
const BYTES = { all: 32_768, commonCode: 1_200, kernelCode: 1_100, packTable: 4_352 };

export const longestOf = ({ forms }: Pick<Kernel, "forms">) =>
  Math.max(...forms.map(({ bytes }) => bytes.length));
export const rowsOf = ({ forms, tokens }: Kernel) => forms.length ** tokens;

/** How many bytes must be seen to know the forms of a vector's tokens. */
export function keyBitsOf(kernel: Kernel): number {
  const longest = longestOf(kernel);
  const ofLast = !kernel.lengthBy ? 1 : kernel.lengthBy === "continuation" ? longest - 1 : longest;
  return Math.min((kernel.tokens - 1) * longest + ofLast, MOST_KEY_BITS);
}

/** The vectors that a row holds. */
export function columnsOf({ forms }: Kernel): string[] {
  return [
    "order",
    "low",
    "span",
    ...(forms.some(({ base }) => base !== 0) ? ["base"] : []),
    ...(forms.some(({ leastIndex }) => leastIndex) ? ["least"] : []),
  ];
}

export function tableBytesOf(kernel: Kernel): number {
  if (longestOf(kernel) === 1) return 0;
  return 2 ** keyBitsOf(kernel) + rowsOf(kernel) * (8 + 16 * columnsOf(kernel).length);
}

function kernelOf(format: Format, section: Section, { mostRows }: Reach): Kernel {
  // A form of over four bytes fits no lane.
  const own = section.forms.filter(({ bytes }) => bytes.length <= 4);
  const forms = [DIRECT, ...own];
  const longest = longestOf({ forms });
  const narrow =
    longest <= 2 &&
    forms.every((form) => valuesOf(form)[1] <= 0xffff) &&
    spellingsOf(format, forms).every(({ bytes }) => bytes.length <= 2);
  const kernel: Kernel = {
    name: own.map(({ name }) => name).join(""),
    forms,
    lengthBy: section.lengthBy,
    laneBytes: narrow ? 2 : 4,
    tokens: narrow ? (longest === 1 ? 8 : 6) : longest === 4 && own.length === 1 ? 3 : 4,
  };
  while (longest > 1 && rowsOf(kernel) > mostRows) kernel.tokens--;
  return kernel;
}

/** The kernels with the largest tables give up tokens until all fit. */
export function kernelsOf(format: Format, reach: Reach): Kernel[] {
  const kernels = format.sections.map((section) => kernelOf(format, section, reach));
  const packing = kernels.filter(({ forms }) => spellingsOf(format, forms).length > 1);
  const packTables = new Set(packing.map(({ laneBytes }) => laneBytes)).size;
  const room =
    BYTES.all - BYTES.commonCode - BYTES.kernelCode * kernels.length - BYTES.packTable * packTables;
  while (sum(kernels.map(tableBytesOf)) > room)
    kernels.reduce((a, b) => (tableBytesOf(b) > tableBytesOf(a) ? b : a)).tokens--;
  return kernels;
}
