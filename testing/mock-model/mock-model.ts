import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { Tokens } from "../../harness/agent/usage.js";
import { anthropic } from "./anthropic.js";
import { gemini } from "./gemini.js";
import { chatCompletions, responses } from "./openai.js";
import { type Body, type Protocol, REPLY_TOKENS, type Reply } from "./protocol.js";

const PROTOCOLS = [anthropic, chatCompletions, responses, gemini];

export interface Step extends Reply {
  /** Answer with this HTTP error, whose message is `text`. */
  status?: number;
  /** The error's body, instead of the maker's usual one. */
  error?: object;
  /** End the stream after its first event. */
  cut?: boolean;
  /** Go silent after its first event. */
  stall?: boolean;
  /** Never answer. `MockModel.hung` then settles. */
  hang?: boolean;
  /** Repeat this step until a request holds this text. Codex leaves a slow command running, and goes on. */
  until?: string;
  /** Answer only once this settles, as a model that takes its time. */
  after?(): Promise<unknown>;
}

export interface ModelRequest {
  model: string;
  effort?: string;
  tools: string[];
  /** The key or token that came with it. */
  key?: string;
  body: string;
}

/** A scripted model that speaks the Anthropic, OpenAI and Gemini formats. The script's last step repeats. */
export class MockModel {
  readonly server = createServer((request, response) => void this.#answer(request, response));
  /** Those of the main conversation. */
  readonly requests: ModelRequest[] = [];
  /** Answers to other paths. */
  readonly pages = new Map<string, object>();
  /** Further headers of each reply. */
  readonly headers: Record<string, string> = {};
  readonly hung: Promise<void>;
  readonly #script: Step[];
  #position = -1;
  #replies = 0;
  #onHang = () => {};

  constructor(script: Step[]) {
    this.#script = script;
    this.hung = new Promise((resolve) => {
      this.#onHang = resolve;
    });
  }

  /** What all complete replies so far have used. */
  get tokens(): Tokens {
    const { input, cacheRead, cacheWrite, output } = REPLY_TOKENS;
    const n = this.#replies;
    return { input: n * input, cacheRead: n * cacheRead, cacheWrite: n * cacheWrite, output: n * output };
  }

  async #answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path] = (request.url ?? "").split("?");
    const raw = await text(request).catch(() => "");
    const protocol = PROTOCOLS.find((each) => each.path.test(path));
    const json = (status: number, value: object) =>
      response
        .writeHead(status, { "content-type": "application/json", "retry-after": "1" })
        .end(JSON.stringify(value));
    if (!protocol || !raw) return void json(this.pages.has(path) ? 200 : 404, this.pages.get(path) ?? {});

    const body = JSON.parse(raw);
    const tools = protocol.toolsOf(body);
    // A request without tools is a CLI's side question, such as a title for the conversation.
    const step: Step = tools.length > 0 ? this.#next(protocol, request, path, raw, body) : { text: "Aside." };
    await step.after?.();
    if (step.hang) return this.#onHang();
    if (step.status)
      return void json(
        step.status,
        step.error ?? protocol.error(step.status, step.text ?? "Scripted error."),
      );

    const reply = { ...step, model: step.model ?? protocol.modelOf(body, path) };
    const id = this.requests.length * 1000 + this.#replies;
    const isBroken = step.cut || step.stall;
    if (!isBroken) this.#replies++;
    if (!body.stream && !path.includes(":stream") && protocol.whole) {
      return void (isBroken ? response.destroy() : json(200, protocol.whole(reply, id, tools)));
    }
    response.writeHead(200, {
      "content-type": "text/event-stream",
      "openai-model": reply.model,
      ...this.headers,
    });
    for (const event of protocol.events(reply, id, tools).slice(0, isBroken ? 1 : undefined)) {
      const name = typeof event === "object" && "type" in event ? `event: ${event.type}\n` : "";
      response.write(`${name}data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    if (!step.stall) response.end();
  }

  #next(protocol: Protocol, { headers }: IncomingMessage, path: string, raw: string, body: Body): Step {
    const key =
      headers["x-api-key"] ?? headers["x-goog-api-key"] ?? headers.authorization?.replace("Bearer ", "");
    this.requests.push({
      model: protocol.modelOf(body, path),
      effort: protocol.effortOf(body),
      tools: protocol.toolsOf(body),
      key: key as string | undefined,
      body: raw,
    });
    const until = this.#script[this.#position]?.until;
    if (!until || raw.includes(until)) this.#position++;
    return this.#script[Math.min(this.#position, this.#script.length - 1)];
  }
}
