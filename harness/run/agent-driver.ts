import { setTimeout as sleep } from "node:timers/promises";
import type { ConfiguredAgent, Ending } from "../agent/agent.js";
import type { Place, Sandbox } from "../agent/sandbox.js";
import { UNSCRUBBED } from "../agent/scrub.js";
import { runTurn, type TurnEvent } from "../agent/turn.js";
import { NO_USAGE, totalTokens, type Usage } from "../agent/usage.js";
import type { Budget } from "./budget.js";
import type { Collector } from "./collector.js";
import { ProviderWatch } from "./provider-watch.js";
import type { Recorder } from "./recorder.js";
import { Transcript } from "./transcript.js";
import { noticeForPrompt, withNotice } from "./undecided.js";

const FIRST_WAIT_SECONDS = 15;
const LONGEST_WAIT_SECONDS = 900;
const LONGEST_PAUSE_SECONDS = 60;
/** What a shell exits with when a program is not executable, or not found. */
const NOT_RUN_CODES: (number | null)[] = [126, 127];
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
  readonly #provider: ProviderWatch;
  /** When the agent's own sleep before another try is over, in the run's wall time. */
  #wakesAt = Infinity;
  #conversationIsLost = false;

  constructor(recorder: Recorder, setup: AgentSetup) {
    this.#recorder = recorder;
    this.#setup = setup;
    this.#provider = new ProviderWatch(recorder, setup.budget);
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
      const ending = this.#provider.endTurn(await this.#turn());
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
        const seconds = this.#provider.pause();
        if (seconds === undefined) continue;
        this.#recorder.startWait(ending.detail);
        await this.#pause(seconds);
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

  /** To be called with the reason that ended the agent's work. */
  explain(reason: string): void {
    this.#provider.explain(reason, this.#setup.agent.reader !== undefined);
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

  async #turn(): Promise<Ending> {
    const { state } = this.#recorder;
    const { agent, sandbox, place, budget, signal } = this.#setup;
    const session = this.#conversationIsLost ? undefined : state.conversation;
    const prompt = session ? "continuePrompt" : "prompt";
    const notice = noticeForPrompt(state);
    this.#recorder.record({ type: "turn-started", prompt, notice });
    const transcript = new Transcript(this.#recorder);
    try {
      const turn = {
        ...place,
        prompt: withNotice(state.config.settings[prompt], notice),
        session,
        budgetUsd: budget.dollarsLeft,
        maxSeconds: state.config.settings.maxSeconds ?? undefined,
      };
      return await runTurn(agent, sandbox, turn, {
        usage: this.#usage(),
        signal: AbortSignal.any([signal, this.#provider.beginTurn()]),
        onEvent: (event) => this.#take(event, transcript),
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

  #conclude(ending: Ending): void {
    const detail = "detail" in ending ? ending.detail : "";
    if (ending.kind === "failed") this.#recorder.record({ type: "invalid", cause: ending.cause, detail });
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

  #take(event: TurnEvent, transcript: Transcript): void {
    const recorder = this.#recorder;
    switch (event.type) {
      case "said":
        // What a command submitted must stand before its output, however soon the next one follows.
        if (event.said.kind === "output" && event.said.call) this.#setup.collector.poll();
        transcript.say(event.said);
        this.#provider.said(event.said);
        break;
      case "answered":
        this.#provider.answered();
        break;
      case "setback":
        this.#provider.setback(event);
        // Unless the CLI goes on to announce a sleep, it is trying again already.
        this.#wakesAt = 0;
        break;
      case "prompt-cut":
        this.#provider.promptCut(event.tokens);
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
