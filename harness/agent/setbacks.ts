/** A model call that the provider failed, in one of the ways below. */
export interface Setback {
  cause: SetbackCause;
  detail: string;
}

export const SETBACK_CAUSES = ["outage", "dead-stream", "refused", "too-large"] as const;

export type SetbackCause = (typeof SETBACK_CAUSES)[number];

interface Rule {
  /** The run is void once both have passed without a whole reply. */
  tries: number;
  seconds: number;
  /** Whether the fault may pass by itself, so that `jbench resume` can take the run up again. */
  resumable: boolean;
  /** How a disclosure begins. */
  what: string;
}

/** What each setback means for a run, whichever agent met it. A broken stream is paid for, so it gets less time. */
export const RULES: Record<SetbackCause, Rule> = {
  outage: { tries: 4, seconds: 600, resumable: true, what: "The provider was out of service" },
  "dead-stream": { tries: 4, seconds: 15, resumable: true, what: "A reply broke off" },
  refused: { tries: 3, seconds: 0, resumable: false, what: "The provider refused a reply" },
  "too-large": { tries: 1, seconds: 0, resumable: false, what: "A request was too large" },
};

/** A server that has never answered is more likely misnamed than down. */
const SECONDS_FOR_A_STRANGER = 60;
/** Some CLIs try again for ever, and without a pause. */
const TRIES_IN_A_TURN = 8;
const LONGEST_PAUSE_SECONDS = 60;

/** The setbacks since the last whole reply. Times are wall times. */
export class Setbacks {
  #hasAnswered: boolean;
  #since = 0;
  #tries = 0;
  #triesInTurn = 0;
  #turns = 0;
  #isHopeless = false;

  constructor(hasAnswered: boolean) {
    this.#hasAnswered = hasAnswered;
  }

  answered(): void {
    this.#hasAnswered = true;
    this.#tries = 0;
    this.#triesInTurn = 0;
    this.#turns = 0;
  }

  add({ cause }: Setback, now: number): void {
    if (this.#tries === 0) this.#since = now;
    this.#tries += 1;
    this.#triesInTurn += 1;
    const { tries, seconds } = RULES[cause];
    const patience = this.#hasAnswered ? seconds : Math.min(seconds, SECONDS_FOR_A_STRANGER);
    this.#isHopeless = this.#tries >= tries && now - this.#since >= patience;
  }

  get isHopeless(): boolean {
    return this.#isHopeless;
  }

  get endsTurn(): boolean {
    return this.#isHopeless || this.#triesInTurn >= TRIES_IN_A_TURN;
  }

  /** Gives the seconds to wait before another turn. */
  nextTurn(): number {
    this.#triesInTurn = 0;
    return Math.min(2 ** this.#turns++, LONGEST_PAUSE_SECONDS);
  }
}
