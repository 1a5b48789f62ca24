import { formatCount } from "../../base/format.js";
import type { Ending } from "../agent/agent.js";
import type { Said } from "../agent/said.js";
import { RULES, type Setback, Setbacks } from "../agent/setbacks.js";
import { Awaited } from "./awaited.js";
import type { Budget } from "./budget.js";
import type { Recorder } from "./recorder.js";

/** A limit that ends a run this long, or half the run, after the model's last word may hide a dead server. */
const SUSPECT_SILENCE_SECONDS = 60;

/** Keeps a provider's failures out of a model's result: it discloses them, takes back their time, and gives up. */
export class ProviderWatch {
  readonly #recorder: Recorder;
  readonly #budget: Budget;
  readonly #setbacks: Setbacks;
  #giveUp = new AbortController();
  #awaited?: Awaited;
  /** The active time when the agent last said something, or met a setback. */
  #lastSign = 0;
  /** The last setback of this turn, unless the agent has said something since. */
  #latest?: Setback;

  constructor(recorder: Recorder, budget: Budget) {
    this.#recorder = recorder;
    this.#budget = budget;
    this.#setbacks = new Setbacks(recorder.state.usage.length > 0);
  }

  /** Gives the signal that stops this turn, if its setbacks call for that. */
  beginTurn(): AbortSignal {
    this.#lastSign = this.#active();
    this.#latest = undefined;
    this.#awaited = new Awaited(this.#lastSign);
    this.#giveUp = new AbortController();
    return this.#giveUp.signal;
  }

  said(said: Said): void {
    if (said.kind !== "note") this.#noteSign();
    this.#awaited?.follow(said, this.#active());
  }

  answered(): void {
    if (!this.#giveUp.signal.aborted) this.#setbacks.answered();
    this.#noteSign();
  }

  /** For one that the CLI tries again by itself. It begins a wait, which the caller ends. */
  setback({ cause, detail }: Setback): void {
    if (this.#giveUp.signal.aborted) return;
    this.#meet({ cause, detail });
    if (this.#setbacks.endsTurn) this.#giveUp.abort({ cause, detail });
  }

  promptCut(tokens: number): void {
    if (this.#recorder.state.disclosed.some(({ kind }) => kind === "prompt-cut")) return;
    this.#recorder.disclose(
      "prompt-cut",
      `The server seems to cut the prompt to its context: it counted fewer tokens, ${formatCount(tokens)}, for a ` +
        "longer request. Raise the context: with Ollama, set OLLAMA_CONTEXT_LENGTH or the model's num_ctx.",
    );
  }

  /** How a turn ended, with its setbacks taken into account. Voids the run if they have gone on too long. */
  endTurn(reported: Ending): Ending {
    const ending = this.#judge(reported);
    if (ending.kind === "setback" && this.#setbacks.isHopeless) {
      const { cause, detail } = ending;
      const { what, resumable } = RULES[cause];
      this.#recorder.record({ type: "invalid", cause, detail: `${what}: ${detail}`, resumable });
    }
    return ending;
  }

  /** The seconds to wait after a turn that a setback ended, or nothing if there will be no other. */
  pause(): number | undefined {
    return this.#setbacks.isHopeless ? undefined : this.#setbacks.nextTurn();
  }

  /** Discloses what the agent was waiting for when `reason` ended its work, if that may be why. */
  explain(reason: string, hasMessages: boolean): void {
    const awaited = this.#awaited;
    if (!awaited) return;
    const now = this.#active();
    const isSilent = awaited.isModel && now - awaited.since >= Math.min(SUSPECT_SILENCE_SECONDS, now / 2);
    if (reason !== "max-idle" && !(reason === "max-time" && hasMessages && isSilent)) return;
    const unknown = "This kind of agent does not tell what it was waiting for.";
    this.#recorder.disclose("idle", hasMessages ? awaited.describe(now) : unknown);
  }

  #judge(ending: Ending): Ending {
    const { aborted, reason } = this.#giveUp.signal;
    if (aborted && ending.kind !== "failed") return { kind: "setback", ...reason };
    if (ending.kind === "finished") this.#setbacks.answered();
    if (ending.kind !== "setback") this.#budget.isHeld = false;
    // Some CLIs tell of their last failed call twice: when it fails, and as they give up.
    else if (ending.cause !== this.#latest?.cause) this.#meet(ending);
    if (ending.kind !== "rate-limited" || !ending.isUnexplained) return ending;
    const detail = `${ending.detail}. The CLI hides the reason, which may be a request too large for the account.`;
    this.#setbacks.add({ cause: "outage", detail }, this.#recorder.clock.now().seconds);
    return this.#setbacks.isHopeless ? { kind: "setback", cause: "outage", detail } : ending;
  }

  /** The time that a failed call took is the provider's, and so is the time until the agent tries again. */
  #meet(setback: Setback): void {
    const recorder = this.#recorder;
    this.#setbacks.add(setback, recorder.clock.now().seconds);
    this.#latest = setback;
    this.#budget.isHeld = true;
    recorder.takeBack(this.#lastSign);
    this.#lastSign = this.#active();
    if (this.#setbacks.isHopeless) return;
    const words = `${RULES[setback.cause].what}: ${setback.detail}`;
    recorder.startWait(words);
    recorder.disclose(setback.cause, words);
  }

  #noteSign(): void {
    this.#latest = undefined;
    this.#lastSign = this.#active();
    this.#budget.isHeld = false;
  }

  #active(): number {
    return this.#recorder.clock.now().activeSeconds;
  }
}
