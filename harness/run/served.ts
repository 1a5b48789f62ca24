import { isSameModel } from "../agent/model-names.js";
import type { EventOf } from "./rows.js";
import type { RunState } from "./state.js";

/** The row that a harness still owed, if it was killed while it stopped an agent on the wrong model or effort. */
export function unrecordedMismatch({ config, served, invalid }: RunState): EventOf<"invalid"> | undefined {
  if (invalid.length > 0) return undefined;
  const isSame = {
    model: isSameModel,
    effort: (a: string, b: string) => a.toLowerCase() === b.toLowerCase(),
  };
  for (const row of served) {
    for (const what of ["model", "effort"] as const) {
      const [asked, given] = [config.settings[what], row[what]];
      if (!asked || !given || isSame[what](asked, given)) continue;
      const detail = `The ${what} asked for was ${asked}, but ${given} was served.`;
      return { type: "invalid", cause: `wrong-${what}`, detail };
    }
  }
  return undefined;
}
