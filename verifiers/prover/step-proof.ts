import { admitted } from "../../wasm/admit.js";
import { WINDOW_BYTES } from "../strings/abi.js";
import { type Attempt, decide } from "./attempts.js";
import { failingString } from "./failing-string.js";
import { DEFAULT_BUDGET, type StepOutcome, type StepProblem } from "./problems.js";
import { requireSoundSpec } from "./spec-conditions.js";
import { checkStep } from "./step-rules.js";
import { type Bit, TRUE } from "./symbolic/diagrams.js";
import { times } from "./symbolic/words.js";
import { TokenChain } from "./token-chain.js";
import { tokensOf } from "./tokens.js";
import { type Direction, WINDOW_BITS, Window } from "./window.js";

export interface Strategy {
  direction: Direction;
  share: number;
  /** Looks only at windows that are padding but for one short stretch. A step too hard to prove may still fail there. */
  partial?: boolean;
}

const MAX_PATHS = 4096;
const STRETCH_BYTES = 8;

/** Reading forward copies a diagram for each token, which is cheap only while tokens are short. */
const LONGEST_FOR_FORWARD = 4;

function strategiesFor(longestToken: number): Strategy[] {
  const [first, second]: Direction[] =
    longestToken <= LONGEST_FOR_FORWARD ? ["forward", "backward"] : ["backward", "forward"];
  return [
    { direction: first, share: 90 / 128 },
    { direction: second, share: 30 / 128 },
    { direction: first, share: 8 / 128, partial: true },
  ];
}

function stretchesOf(window: Window): Bit[] {
  return times(WINDOW_BYTES / STRETCH_BYTES, (n) =>
    window.paddedAround(n * STRETCH_BYTES, (n + 1) * STRETCH_BYTES),
  );
}

/** `proveStep`, on the calling thread. */
export function decideStep(problem: StepProblem, strategies?: readonly Strategy[]): StepOutcome {
  const program = admitted(problem.module, problem.abi);
  const { spec, longestToken } = requireSoundSpec(problem);
  const attempts = (strategies ?? strategiesFor(longestToken)).map(
    ({ direction, share, partial }): Attempt<Uint8Array> => ({
      variables: WINDOW_BITS,
      share,
      partial,
      prepare(d, blame) {
        const window = new Window(d, problem, direction);
        const chain = new TokenChain(window, tokensOf(window, spec));
        return {
          prove() {
            for (const within of partial ? stretchesOf(window) : [TRUE]) {
              checkStep(chain, window.run(program, 0, { maxPaths: MAX_PATHS, blame, within }), blame);
            }
          },
          inputAmong: (windows) => failingString(chain, windows),
        };
      },
    }),
  );
  return decide(program, attempts, problem.budget ?? DEFAULT_BUDGET);
}
