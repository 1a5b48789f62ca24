import { UsageError } from "../../base/errors.js";
import { admit } from "../../wasm/admit.js";
import type { Program } from "../../wasm/program.js";
import { WINDOW_BYTES } from "../strings/abi.js";
import type { Budget, TokenSpec } from "./problems.js";
import { type Assignment, type Bit, FALSE, not, OverBudget } from "./symbolic/diagrams.js";
import { LazyDiagrams } from "./symbolic/lazy-diagrams.js";
import { BrokenSpec, readToken, type TokenShape, tokensOf } from "./tokens.js";
import { variablesOf, Window } from "./window.js";

const UNITS = [1, 2, 4, 8];
const BUDGET: Budget = { steps: 50_000_000, nodes: 2 ** 23 };
const SHOWN_BYTES = 16;

/** `checkSpec`, on the calling thread. Later conditions rest on earlier ones, so it stops at the first. */
export function brokenConditions(spec: TokenSpec): string[] {
  const checked = check(spec, (window, program) => {
    const tokens = tokensOf(window, program);
    // Without padding, a spec is only ever called at the start of a window.
    if (!window.padding) return;
    for (let offset = window.unit; offset < WINDOW_BYTES; offset += window.unit) {
      checkOffset(window, program, tokens, offset);
    }
  });
  return typeof checked === "string" ? [checked] : [];
}

/** The spec, if its tokens meet the conditions on which every proof rests. */
export function requireSoundSpec(tokenSpec: TokenSpec): { spec: Program; longestToken: number } {
  const checked = check(tokenSpec, (window, spec) => {
    const lengths = tokensOf(window, spec).map(({ consumed }) => consumed);
    return { spec, longestToken: Math.max(...lengths) };
  });
  if (typeof checked === "string") throw new UsageError(`Nothing can be proven for this task. ${checked}`);
  return checked;
}

/** What `conditions` gives, or else a sentence that says what is broken. */
function check<T>(
  { abi, spec, padding }: TokenSpec,
  conditions: (window: Window, spec: Program) => T,
): T | string {
  if (padding && !UNITS.includes(padding.length))
    return `The padding has ${padding.length} bytes. It must have 1, 2, 4 or 8.`;
  const admission = admit(spec, abi, "oracle");
  if ("reason" in admission) return `The spec is not admitted. ${admission.reason}`;
  const window = new Window(new LazyDiagrams(variablesOf(abi), BUDGET), { abi, padding }, "forward");
  try {
    return conditions(window, admission.program);
  } catch (error) {
    if (error instanceof OverBudget)
      return "The spec is too intricate for the prover. Use shorter tokens or plainer code.";
    if (!(error instanceof BrokenSpec)) throw error;
    window.d.allowSteps(BUDGET.steps);
    const input = window.d.example(error.inputs) as Assignment;
    const bytes = window.contentOn(input).subarray(error.start, error.end);
    if (bytes.length === 0) return `${error.message}.`;
    const left = window.padding ? "" : `, with left = ${window.leftOn(input)}`;
    const shown = Buffer.from(bytes.subarray(0, SHOWN_BYTES)).toString("hex");
    return `${error.message} (on hex:${shown}${bytes.length > SHOWN_BYTES ? "…" : ""}${left}).`;
  }
}

/** The spec must read the same tokens wherever it is called, and call no cut token invalid. */
function checkOffset(window: Window, spec: Program, tokens: readonly TokenShape[], offset: number): void {
  const { d } = window;
  const left = WINDOW_BYTES - offset;
  const { shapes, incomplete } = readToken(window, spec, offset);
  const rule = (what: string, inputs: Bit) => {
    if (inputs !== FALSE)
      throw new BrokenSpec(`With ${left} bytes left in the window, the spec ${what}`, inputs, offset);
  };
  const moved = (f: Bit) => window.moved(f, offset);
  const alike = (a: TokenShape) => (b: TokenShape) => a.consumed === b.consumed && a.written === b.written;
  const differently =
    "reads a token differently than at the window's start. Only the token's bytes may matter";

  for (const shape of shapes) {
    const token = tokens.find(alike(shape));
    rule(differently, d.and(shape.when, not(token ? moved(token.when) : FALSE)));
    const output = (token as TokenShape).output.flat().map(moved);
    for (const [i, bit] of shape.output.flat().entries())
      rule(differently, d.and(shape.when, d.xor(bit, output[i])));
  }
  for (const token of tokens) {
    if (token.consumed <= left) {
      rule(differently, d.and(moved(token.when), not(shapes.find(alike(token))?.when ?? FALSE)));
    } else rule("calls a cut token invalid. It must return -2", d.and(moved(token.when), not(incomplete)));
  }
}
