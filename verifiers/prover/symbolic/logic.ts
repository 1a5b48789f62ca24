import type { Diagrams } from "./diagrams.js";

/**
 * All that the meaning of an instruction needs of its bits. `intersects` may say yes in doubt, so where it is
 * not exact, `casesOf` may give values that never occur.
 */
export type Logic = Pick<Diagrams, "and" | "or" | "xor" | "ite" | "intersects" | "charge">;
