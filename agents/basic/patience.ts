import { EnvHttpProxyAgent, fetch as undiciFetch } from "undici";
import type { Job } from "./model-api.js";

/** In seconds. A server may queue a request or read a long prompt, and with Responses it thinks without a word. */
const SILENCE = { beforeReply: 300, inReply: 60, shortest: 5, longest: 1800 };
const GROWTH = 4;

/** How long a server may be silent. It grows each time that it runs out, so that a slow model still gets to answer. */
export class Patience {
  readonly #job: Job;
  #factor = 1;
  #dispatcher: EnvHttpProxyAgent;

  constructor(job: Job) {
    this.#job = job;
    this.#dispatcher = this.#connect();
  }

  /** Node's own fetch ignores HTTPS_PROXY, which is the only way out of the sandbox. */
  readonly fetch = ((url: string, init: object) =>
    undiciFetch(url, { ...init, dispatcher: this.#dispatcher })) as unknown as typeof fetch;

  grow(): void {
    this.#factor *= GROWTH;
    this.#dispatcher = this.#connect();
  }

  #connect(): EnvHttpProxyAgent {
    const { api, maxSeconds = Infinity } = this.#job;
    // A short run must not pass in one silence.
    const most = Math.max(SILENCE.shortest, maxSeconds / GROWTH);
    const milliseconds = (seconds: number) =>
      Math.round(Math.min(Math.min(seconds, most) * this.#factor, SILENCE.longest) * 1000);
    return new EnvHttpProxyAgent({
      headersTimeout: milliseconds(SILENCE.beforeReply),
      bodyTimeout: milliseconds(api === "responses" ? SILENCE.beforeReply : SILENCE.inReply),
    });
  }
}
