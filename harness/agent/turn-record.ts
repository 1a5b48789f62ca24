import type { AgentEvent, AgentOptions, Ending, Session } from "./agent.js";
import { isSameModel } from "./model-names.js";
import type { Exit } from "./sandbox.js";
import type { Usage } from "./usage.js";
import { UsageMeter } from "./usage-meter.js";

/** What a run records of a turn. */
export type TurnEvent =
  | { type: "session"; session: Session }
  /** Sent when either changes. */
  | { type: "served"; model?: string; effort?: string }
  /** The total of the whole run: keep the last, and never add them. */
  | { type: "usage"; usage: Usage }
  | Extract<AgentEvent, { type: "said" | "answered" | "setback" | "prompt-cut" | "wait" }>
  /** The sandbox refused a connection to this "host:port". */
  | { type: "blocked"; address: string }
  /** The agent left too much for all of it to be searched for keys. */
  | { type: "unscrubbed" };

/** Turns an adapter's events into a run's, and judges how the turn ended. */
export class TurnRecord {
  readonly #asked: AgentOptions;
  readonly #meter: UsageMeter;
  readonly #usageAtStart: Usage;
  #lastUsage: string;
  #session?: Session;
  #served: { model?: string; effort?: string } = {};
  #reported?: { ending: Ending; exitCode?: number };
  /** Set once another model or effort has answered. Going on would only spend money on an invalid run. */
  mismatch?: Ending;

  constructor(asked: AgentOptions, usage: Usage, session?: Session) {
    this.#asked = asked;
    this.#meter = new UsageMeter(usage, asked);
    this.#usageAtStart = usage;
    this.#lastUsage = JSON.stringify(usage);
    this.#session = session;
  }

  take(event: AgentEvent): TurnEvent | undefined {
    switch (event.type) {
      case "session":
        if (event.id === this.#session?.id) return undefined;
        this.#session = { id: event.id, usageBefore: this.#usageAtStart };
        return { type: "session", session: this.#session };
      case "served":
        return this.#serve(event.model ?? this.#served.model, event.effort ?? this.#served.effort);
      case "call":
        this.#meter.call(event.id, event);
        return this.#changedUsage();
      case "total":
        this.#meter.total(event.models, event.of === "session" ? this.#session?.usageBefore : undefined);
        return this.#changedUsage();
      case "said":
      case "answered":
      case "setback":
      case "prompt-cut":
      case "wait":
        return event;
      case "end":
        this.#reported = event;
        return undefined;
    }
  }

  /** A clean finish takes both the stream's word and exit code 0: CLIs get either one wrong alone. */
  ending(exit: Exit, hasStream: boolean, lastWords: string): Ending {
    const how = exit.signal ? `was killed by ${exit.signal}` : `exited with code ${exit.code}`;
    const detail = (summary: string) => (lastWords ? `${summary} It said: ${lastWords}` : summary);
    if (!hasStream) {
      return exit.code === 0
        ? { kind: "finished" }
        : { kind: "exited", code: exit.code, detail: detail(`The agent ${how}.`) };
    }
    if (!this.#reported) {
      const cause = exit.code === 0 || this.#served.model ? "dead-stream" : "agent-error";
      return { kind: "failed", cause, detail: detail(`The agent ${how} before it finished its turn.`) };
    }
    const { ending, exitCode } = this.#reported;
    if (ending.kind !== "finished" || exit.code === 0 || exit.code === exitCode) return ending;
    return { kind: "failed", cause: "agent-error", detail: detail(`The agent finished, but then ${how}.`) };
  }

  #serve(model?: string, effort?: string): TurnEvent | undefined {
    if (model === this.#served.model && effort === this.#served.effort) return undefined;
    this.#served = { model, effort };
    const asked = this.#asked;
    if (model && asked.model && !isSameModel(asked.model, model)) {
      const detail = `The model asked for was ${asked.model}, but ${model} was served.`;
      this.mismatch ??= { kind: "failed", cause: "wrong-model", detail };
    }
    if (effort && asked.effort && effort.toLowerCase() !== asked.effort.toLowerCase()) {
      const detail = `The effort asked for was ${asked.effort}, but ${effort} was served.`;
      this.mismatch ??= { kind: "failed", cause: "wrong-effort", detail };
    }
    return { type: "served", ...this.#served };
  }

  #changedUsage(): TurnEvent | undefined {
    const { usage } = this.#meter;
    if (JSON.stringify(usage) === this.#lastUsage) return undefined;
    this.#lastUsage = JSON.stringify(usage);
    return { type: "usage", usage };
  }
}
