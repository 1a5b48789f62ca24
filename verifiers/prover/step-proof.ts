import { admitted } from "../../wasm/admit.js";
import { unitOf, WINDOW_BYTES } from "../strings/abi.js";
import { type Attempt, decide } from "./attempts.js";
import { failingString } from "./failing-string.js";
import { checkByOffset } from "./offset-check.js";
import { budgetOf, type StepOutcome, type StepProblem } from "./problems.js";
import { requireSoundSpec } from "./spec-conditions.js";
import { joinOutcomes, partsOf, type StepPart } from "./step-parts.js";
import { type Bit, not, TRUE } from "./symbolic/diagrams.js";
import { Failure } from "./symbolic/failure.js";
import { type AnyOf, Loosening } from "./symbolic/loosening.js";
import { times } from "./symbolic/words.js";
import { TokenChain } from "./token-chain.js";
import { checkByWalk } from "./token-walk.js";
import { type TokenShape, tokensOf } from "./tokens.js";
import { Ways } from "./ways.js";
import { type Direction, variablesOf, Window } from "./window.js";

/** The walk wants few paths, however symbolic their offsets. The check by offset wants those constant. */
const METHODS = {
  walk: { check: checkByWalk, maxPaths: 16, splitsByAddress: false, turnsByBit: true },
  offsets: { check: checkByOffset, maxPaths: 4096, splitsByAddress: true },
};

export interface Strategy extends Pick<Attempt<Uint8Array>, "share" | "isProbe"> {
  method: keyof typeof METHODS;
  direction: Direction;
  /**
   * Looks only at windows that repeat one token but for one short stretch, on every way through the step. A step too
   * hard to prove may still fail there.
   */
  partial?: boolean;
}

interface Options {
  strategies?: readonly Strategy[];
  poll?: (spent: number) => void;
}

const STRETCH_BYTES = 8;

/** The size up to which a test stays exact at first, and its growth after each false alarm. */
const EXACT_NODES = 2 ** 13;
const TIGHTENING = 16;

/** Reading forward copies a diagram for each token, which is cheap only while tokens are short. */
const LONGEST_FOR_FORWARD = 4;

function strategiesFor(longestToken: number, { hasVectors, hasLoops }: StepPart): Strategy[] {
  const [first, second]: Direction[] =
    longestToken <= LONGEST_FOR_FORWARD ? ["forward", "backward"] : ["backward", "forward"];
  const walk = (share: number): Strategy => ({ method: "walk", direction: "forward", share });
  const byOffset = (direction: Direction, share: number): Strategy => ({
    method: "offsets",
    direction,
    share,
  });
  const main = byOffset(first, 25 / 56);
  const search: Strategy = {
    ...(hasVectors && !hasLoops ? walk(2 / 56) : byOffset(first, 2 / 56)),
    partial: true,
  };
  if (!hasVectors) return [main, search, walk(20 / 56), byOffset(second, 9 / 56)];
  // The screen has caught most wrong steps, so the search waits until the walk has failed.
  if (!hasLoops) return [walk(20 / 56), search, main, byOffset(second, 9 / 56)];
  return [{ ...walk(2 / 56), isProbe: true }, search, main, walk(18 / 56), byOffset(second, 9 / 56)];
}

function stretchesOf({ window, shapes }: TokenChain): Bit[] {
  const filler = window.padding ?? shortToken(window, shapes);
  return times(WINDOW_BYTES / STRETCH_BYTES, (n) =>
    window.filledAround(filler, n * STRETCH_BYTES, (n + 1) * STRETCH_BYTES),
  );
}

/** One of the shortest that can be followed by more, if any can. */
function shortToken(window: Window, shapes: readonly TokenShape[]): Uint8Array {
  for (const { when, consumed } of shapes.toSorted((a, b) => a.consumed - b.consumed)) {
    const input = window.d.example(when, not(window.endsAt(consumed)));
    if (input) return window.contentOn(input).subarray(0, consumed);
  }
  return Uint8Array.of(0);
}

/** `proveStep`, on the calling thread. */
export function decideStep(problem: StepProblem, strategies?: readonly Strategy[]): StepOutcome {
  const outcomes: StepOutcome[] = [];
  for (const part of partsOf(admitted(problem.module, problem.abi))) {
    outcomes.push(decidePart(problem, part, { strategies }));
    if (outcomes[outcomes.length - 1].verdict !== "proven") break;
  }
  return joinOutcomes(outcomes);
}

/** Decides whether a step is right on the windows that take one of the part's ways. */
export function decidePart(problem: StepProblem, part: StepPart, { strategies, poll }: Options): StepOutcome {
  const program = admitted(problem.module, problem.abi);
  const ways = new Ways(program);
  const { spec, longestToken } = requireSoundSpec(problem);
  let exactNodes = EXACT_NODES;
  const attempts = (strategies ?? strategiesFor(longestToken, part)).map(
    ({ method, direction, ...attempt }): Attempt<Uint8Array> => ({
      ...attempt,
      variables: variablesOf(problem.abi),
      stride:
        method === "walk" ? (variablesOf(problem.abi) / WINDOW_BYTES) * unitOf(problem.padding) : undefined,
      prepare(d, blame) {
        const { check, ...options } = METHODS[method];
        const window = new Window(d, problem, direction);
        const chain = new TokenChain(window, tokensOf(window, spec));
        const follows = attempt.partial ? undefined : ways.following(part.ways);
        const checkOn = (within: Bit, anyOf?: AnyOf) =>
          check(chain, window.run(program, 0, { ...options, follows, anyOf, blame, within }), blame);
        return {
          prove() {
            if (attempt.partial) {
              for (const stretch of stretchesOf(chain)) checkOn(stretch);
              return;
            }
            for (; ; exactNodes *= TIGHTENING) {
              const loosening = new Loosening(d, exactNodes);
              try {
                return checkOn(TRUE, loosening.anyOf);
              } catch (error) {
                if (!(error instanceof Failure) || loosening.isExact) throw error;
                // Only an exact run refutes. Without one, the step may rely on a test that was loosened.
                const suspect = loosening.realAmong(error.inputs);
                if (suspect) checkOn(window.only(suspect));
              }
            }
          },
          inputAmong: (windows) => failingString(chain, windows),
        };
      },
    }),
  );
  const outcome = decide(program, attempts, problem.budget ?? budgetOf(), poll);
  if (outcome.verdict !== "undecided") return outcome;
  const through = part.ways.find((way) =>
    ways.codeOf(way).some(({ position }) => position === outcome.position),
  );
  return { ...outcome, pathEnd: ways.endOf(through ?? part.ways[0]).position };
}
