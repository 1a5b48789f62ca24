import type { Drawing } from "../../machinery/families/drawing.js";
import { bytesOf, range } from "../format.js";

export const DIGIT = range(48, 57);
export const LETTER = [...range(65, 90), ...range(97, 122)];
export const LINE_FEED = { LF: [10] };

/** Hands out punctuation, so that no byte delimits two things. */
export class Palette {
  private free = [..."!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"];

  constructor(private readonly drawing: Drawing) {}

  /** One of the usual spellings if any is still free, and else any bytes. */
  take(...usual: string[]): string {
    const open = usual.filter((spelling) => [...spelling].every((one) => this.free.includes(one)));
    const taken = open.length > 0 ? this.drawing.oneOf(open) : this.some(usual[0].length);
    this.free = this.free.filter((one) => !taken.includes(one));
    return taken;
  }

  /** Bytes that are free so far, and stay so. */
  some(count: number): string {
    return this.drawing.shuffled(this.free).slice(0, count).join("");
  }
}

/** What the mechanisms of one format share. */
export interface Context {
  drawing: Drawing;
  palette: Palette;
  /** If so, earlier steps define `escaped`. */
  hasEscapes: boolean;
  /** If so, earlier steps define `region`, and the mask `inside`. */
  hasRegions: boolean;
  blanks: number[];
  word: number[];
}

export function drawWord(drawing: Drawing, palette: Palette): number[] {
  const extras = palette.take("_", "_", "_$", "_-", "_@", "_?!");
  return [...LETTER, ...DIGIT, ...bytesOf(extras), ...(drawing.coin() ? range(128, 255) : [])];
}

/** Marks a byte only outside regions, in a step. */
export const markOutside = ({ hasRegions }: Pick<Context, "hasRegions">, mask: string): string =>
  `${hasRegions ? "if (!region) " : ""}mark(${mask});`;

/** The same for a mask. */
export const outside = ({ hasRegions }: Pick<Context, "hasRegions">, mask: string): string =>
  hasRegions ? `(${mask}) & ~inside` : mask;

/** Text as code in Markdown. */
export const shown = (text: string): string => (text.includes("`") ? `\`\` ${text} \`\`` : `\`${text}\``);
