import type { Ending } from "../../harness/agent/agent.js";
import { failed } from "../endings.js";

const PROPS_MS = 10_000;

/** llama.cpp drops the tools from a request, without a word, if the model's chat template has no place for them. */
export class LlamaCppCheck {
  readonly #plainFetch: typeof fetch;
  #isLlamaCpp = false;

  constructor(plainFetch: typeof fetch) {
    this.#plainFetch = plainFetch;
  }

  readonly fetch: typeof fetch = async (...request) => {
    const response = await this.#plainFetch(...request);
    this.#isLlamaCpp = response.headers.get("server") === "llama.cpp";
    return response;
  };

  /** Why a model that has run no command could not have, if the server says so. */
  async fault(baseUrl: string, apiKey?: string): Promise<Ending | undefined> {
    if (!this.#isLlamaCpp) return undefined;
    const request = { headers: { authorization: `Bearer ${apiKey}` }, signal: AbortSignal.timeout(PROPS_MS) };
    const props = await this.#plainFetch(baseUrl.replace(/(\/v1)?\/?$/, "/props"), request)
      .then((response) => response.json() as Promise<{ chat_template_caps?: { supports_tools?: boolean } }>)
      .catch(() => undefined);
    if (props?.chat_template_caps?.supports_tools !== false) return undefined;
    return failed(
      "agent-error",
      "The model never saw its tool, since its chat template has none. Give llama-server one that has, with --chat-template-file.",
    );
  }
}
