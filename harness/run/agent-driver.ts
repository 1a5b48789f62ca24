import { setTimeout as sleep } from "node:timers/promises";
import { formatCount } from "../../base/format.js";
import type { ConfiguredAgent, Ending } from "../agent/agent.js";
import type { Place, Sandbox } from "../agent/sandbox.js";
import { UNSCRUBBED } from "../agent/scrub.js";
import { RULES, type Setback, Setbacks } from "../agent/setbacks.js";
import { runTurn, type TurnEvent } from "../agent/turn.js";
import { NO_USAGE, totalTokens, type Usage } from "../agent/usage.js";
import { Awaited } from "./awaited.js";
import type { Budget } from "./budget.js";
import type { Collector } from "./collector.js";
import type { Recorder } from "./recorder.js";
import { Transcript } from "./transcript.js";

const FIRST_WAIT_SECONDS = 15;
const LONGEST_WAIT_SECONDS = 900;
const LONGEST_PAUSE_SECONDS = 60;
/** What a shell exits with when a program is not executable, or not found. */
const NOT_RUN_CODES: (number | null)[] = [126, 127];
/** A limit that ends a run this long, or half the run, after the model's last word may hide a dead server. */
const SUSPECT_SILENCE_SECONDS = 60;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface AgentSetup {
  agent: ConfiguredAgent;
  sandbox: Sandbox;
  place: Place;
  budget: Budget;
  collector: Collector;
  /** Stops the agent. */
  signal: AbortSignal;
}

function milliseconds(seconds: number): number {
  return Math.min(seconds * 1000, LONGEST_TIMER_MS);
}

/** Starts the agent, and again as often as rate limits, setbacks and `keepGoing` ask, and records what it reports. */
export class AgentDriver {
  readonly #recorder: Recorder;
  readonly #setup: AgentSetup;
  /** When the agent's own sleep through a rate limit is over, in the run's wall time. */
  #wakesAt = Infinity;
  #conversationIsLost = false;
  readonly #setbacks: Setbacks;
  /** Of the last turn. */
  #awaited?: Awaited;
  /** The active time when the agent last said something, or met a setback. */
  #lastSign = 0;
  /** The setback that the agent has met in this turn since then. */
  #lastOfTurn?: Setback;

  constructor(recorder: Recorder, setup: AgentSetup) {
    this.#recorder = recorder;
    this.#setup = setup;
    this.#setbacks = new Setbacks(this.#tokens() > 0);
  }

  /** Gives the reason why the agent's work is over, or nothing if the signal stopped it. */
  async drive(): Promise<string | undefined> {
    const { state } = this.#recorder;
    let fruitless = 0;
    // A harness that died may have taken the agent's saved conversation with it.
    let mayHaveLostConversation = state.conversation !== undefined;
    for (;;) {
      const reason = this.#reasonToEnd();
      if (reason || this.#setup.signal.aborted) return reason;

      const before = { tokens: this.#tokens(), submissions: state.submissions.length };
      const giveUp = new AbortController();
      const ending = this.#judge(await this.#turn(giveUp), giveUp.signal);
      this.#setup.collector.drain();
      const worked = this.#tokens() > before.tokens || state.submissions.length > before.submissions;
      fruitless = worked ? 0 : fruitless + 1;
      if (mayHaveLostConversation && !worked && ending.kind === "failed" && ending.cause === "agent-error") {
        this.#conversationIsLost = true;
        this.#recorder.disclose(
          "new-conversation",
          `The conversation could not be resumed. ${ending.detail}`,
        );
      } else {
        this.#conclude(ending);
      }
      mayHaveLostConversation = false;

      if (ending.kind === "rate-limited") {
        const backOff = Math.min(FIRST_WAIT_SECONDS * 2 ** Math.max(0, fruitless - 1), LONGEST_WAIT_SECONDS);
        this.#recorder.startWait(ending.detail);
        await this.#pause(Math.max(1, ending.retryAfterSeconds ?? backOff));
        this.#recorder.endWait();
      } else if (ending.kind === "setback") {
        if (!this.#setbacks.isHopeless) {
          this.#recorder.startWait(ending.detail);
          await this.#pause(this.#setbacks.nextTurn());
        }
        this.#recorder.endWait();
      } else if (fruitless > 1 && !this.#reasonToEnd()) {
        // An agent that stops at once, every time, must not be restarted in a tight loop.
        await this.#pause(Math.min(2 ** (fruitless - 2), LONGEST_PAUSE_SECONDS));
      }
    }
  }

  /** To be called often. */
  tick(): void {
    if (this.#recorder.clock.now().seconds >= this.#wakesAt) this.#wake();
  }

  /** Discloses what the agent was waiting for when `reason` ended its work, if that may be why. */
  explain(reason: string): void {
    const awaited = this.#awaited;
    if (!awaited) return;
    const now = this.#active();
    const isSuspect = awaited.isModel && now - awaited.since >= Math.min(SUSPECT_SILENCE_SECONDS, now / 2);
    if (!this.#setup.agent.reader) {
      if (reason === "max-idle")
        this.#recorder.disclose("idle", "The agent's output does not tell what it was waiting for.");
    } else if (reason === "max-idle" || (reason === "max-time" && isSuspect)) {
      this.#recorder.disclose("idle", awaited.describe(now));
    }
  }

  /** It depends on the ledger alone, so a kill just after the last turn does not start another. */
  #reasonToEnd(): string | undefined {
    const { invalid, lastOutcome, config } = this.#recorder.state;
    const { budget } = this.#setup;
    if (invalid.length > 0) return "failed";
    if (lastOutcome === "over-budget") return "max-cost";
    if (lastOutcome?.startsWith("max-")) return lastOutcome;
    if (lastOutcome === "finished" || lastOutcome === "exited") {
      if (budget.isBlind) {
        const detail =
          "The cost is unknown, so the limit on it could not be kept. Give its model a price in --prices.";
        this.#recorder.disclose("unknown-cost", detail);
      }
      if (!config.settings.keepGoing || budget.isBlind) return "finished";
    }
    return budget.reached();
  }

  async #turn(giveUp: AbortController): Promise<Ending> {
    const { state } = this.#recorder;
    const { agent, sandbox, place, budget, signal } = this.#setup;
    const session = this.#conversationIsLost ? undefined : state.conversation;
    const prompt = session ? "continuePrompt" : "prompt";
    this.#recorder.record({ type: "turn-started", prompt });
    const transcript = new Transcript(this.#recorder);
    this.#lastSign = this.#active();
    this.#lastOfTurn = undefined;
    this.#awaited = new Awaited(this.#lastSign);
    try {
      const turn = {
        ...place,
        prompt: state.config.settings[prompt],
        session,
        budgetUsd: budget.dollarsLeft,
        maxSeconds: state.config.settings.maxSeconds ?? undefined,
      };
      return await runTurn(agent, sandbox, turn, {
        usage: this.#usage(),
        signal: AbortSignal.any([signal, giveUp.signal]),
        onEvent: (event) => this.#take(event, transcript, giveUp),
        onOutput: (stream, bytes) => {
          budget.noteActivity();
          transcript.append(stream, bytes);
        },
      });
    } finally {
      transcript.close();
      this.#wake();
    }
  }

  /** Counts an ending among the setbacks, if it is one. `gaveUp` stopped the turn for one. */
  #judge(ending: Ending, gaveUp: AbortSignal): Ending {
    if (ending.kind === "stopped" && gaveUp.aborted) return { kind: "setback", ...gaveUp.reason };
    if (ending.kind === "finished") this.#setbacks.answered();
    if (ending.kind !== "setback") this.#setup.budget.isHeld = false;
    // Some CLIs tell of their last failed call twice: when it fails, and as they give up.
    else if (ending.cause !== this.#lastOfTurn?.cause) this.#meet(ending);
    if (ending.kind !== "rate-limited" || !ending.isUnexplained) return ending;
    const detail = `${ending.detail}. The CLI hides the reason, which may be a request too large for the account.`;
    this.#setbacks.add({ cause: "outage", detail }, this.#recorder.clock.now().seconds);
    return this.#setbacks.isHopeless ? { kind: "setback", cause: "outage", detail } : ending;
  }

  #conclude(ending: Ending): void {
    const detail = "detail" in ending ? ending.detail : "";
    if (ending.kind === "failed") this.#recorder.record({ type: "invalid", cause: ending.cause, detail });
    if (ending.kind === "setback" && this.#setbacks.isHopeless) {
      const { what, resumable } = RULES[ending.cause];
      this.#recorder.record({
        type: "invalid",
        cause: ending.cause,
        detail: `${what}: ${detail}`,
        resumable,
      });
    }
    if (ending.kind === "exited") {
      // A mistyped command is no attempt that scored 0.
      const neverRan = NOT_RUN_CODES.includes(ending.code) && this.#recorder.state.submissions.length === 0;
      const advice = "A command runs in the workspace, so name a script by its absolute path.";
      if (neverRan)
        this.#recorder.record({
          type: "invalid",
          cause: "agent-error",
          detail: `${detail.trimEnd()} ${advice}`,
        });
      else this.#recorder.disclose("agent-exit", detail);
    }
    const outcome = (ending.kind === "over-budget" && ending.limit) || ending.kind;
    this.#recorder.record({ type: "turn-ended", outcome, detail });
  }

  /** The time that a failed call took is the provider's, and so is the time until the agent tries again. */
  #meet(setback: Setback): void {
    const recorder = this.#recorder;
    const words = `${RULES[setback.cause].what}: ${setback.detail}`;
    this.#setbacks.add(setback, recorder.clock.now().seconds);
    this.#lastOfTurn = setback;
    this.#setup.budget.isHeld = true;
    recorder.takeBack(this.#lastSign);
    recorder.startWait(words);
    recorder.disclose(setback.cause, words);
    this.#lastSign = this.#active();
  }

  #take(event: TurnEvent, transcript: Transcript, giveUp: AbortController): void {
    const recorder = this.#recorder;
    switch (event.type) {
      case "said":
        // What a command submitted must stand before its output, however soon the next one follows.
        if (event.said.kind === "output" && event.said.call) this.#setup.collector.poll();
        transcript.say(event.said);
        if (event.said.kind !== "note") this.#noteSign();
        this.#awaited?.follow(event.said, this.#active());
        break;
      case "answered":
        if (!giveUp.signal.aborted) this.#setbacks.answered();
        this.#noteSign();
        break;
      case "setback":
        if (giveUp.signal.aborted) break;
        this.#meet(event);
        // Unless the CLI goes on to announce a sleep, it is trying again already.
        this.#wakesAt = this.#setbacks.endsTurn ? Infinity : 0;
        if (this.#setbacks.endsTurn) giveUp.abort({ cause: event.cause, detail: event.detail });
        break;
      case "prompt-cut":
        if (recorder.state.disclosed.some(({ kind }) => kind === "prompt-cut")) break;
        recorder.disclose(
          "prompt-cut",
          `The server seems to cut the prompt to its context: it counted fewer tokens, ${formatCount(event.tokens)}, ` +
            "for a longer request. Raise the context: with Ollama, set OLLAMA_CONTEXT_LENGTH or the model's num_ctx.",
        );
        break;
      case "session":
        this.#conversationIsLost = false;
        recorder.record({ type: "conversation", ...event.session });
        break;
      case "served": {
        const { model = null, effort = null } = event;
        const last = recorder.state.served.at(-1);
        if (last?.model !== model || last.effort !== effort)
          recorder.record({ type: "served", model, effort });
        break;
      }
      case "usage":
        recorder.record({ type: "usage", ...event.usage });
        break;
      case "wait":
        recorder.startWait(event.reason);
        this.#wakesAt = recorder.clock.now().seconds + event.seconds;
        break;
      case "blocked":
        recorder.disclose("blocked", `The sandbox refused a connection to ${event.address}.`);
        break;
      case "unscrubbed":
        recorder.disclose("unscrubbed", UNSCRUBBED);
        break;
      default:
        throw new Error(`unknown event ${JSON.stringify(event satisfies never)}`);
    }
  }

  #wake(): void {
    this.#wakesAt = Infinity;
    this.#recorder.endWait();
  }

  #noteSign(): void {
    this.#lastOfTurn = undefined;
    this.#lastSign = this.#active();
    this.#setup.budget.isHeld = false;
  }

  #active(): number {
    return this.#recorder.clock.now().activeSeconds;
  }

  #usage(): Usage {
    const { tokens, costUsd, costSource } = this.#recorder.state.usage.at(-1) ?? NO_USAGE;
    return { tokens, costUsd, costSource };
  }

  #tokens(): number {
    return totalTokens(this.#usage().tokens);
  }

  async #pause(seconds: number): Promise<void> {
    await sleep(milliseconds(seconds), undefined, { signal: this.#setup.signal }).catch(() => undefined);
  }
}
