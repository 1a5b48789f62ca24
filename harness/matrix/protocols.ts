import { PROTOCOLS as DEFINED, type Protocol as Defined } from "../../tasks/machinery/protocols.js";
import type { RunSettings } from "../run/config.js";

export { SUITE_1 } from "../../tasks/machinery/protocols.js";

export type Protocol = Defined<Partial<RunSettings>>;

/** The tasks know nothing of runs, so it is here that the compiler checks each protocol's settings. */
export const PROTOCOLS: readonly Protocol[] = DEFINED;
