// The process of the basic agent. It runs inside the sandbox, like any other agent's CLI.
import { homedir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { EnvHttpProxyAgent, fetch as undiciFetch } from "undici";
import { messageOf } from "../../base/errors.js";
import { end, failed } from "../endings.js";
import { Conversation } from "./conversation.js";
import { print, work } from "./loop.js";
import type { Job, ModelApi } from "./model-api.js";

/** A model may think this long without a word. */
const SILENCE_MS = 30 * 60_000;

const APIS = {
  messages: () => import("./messages-api.js"),
  responses: () => import("./responses-api.js"),
  chat: () => import("./chat-api.js"),
};

// The model's `pkill node` is not meant for this process.
process.title = "jbench-basic";

const job = (await json(process.stdin)) as Job;
const apiKey = process.env[job.keyVariable];
// The model's commands have no use for the key.
delete process.env[job.keyVariable];

// Node's own fetch ignores HTTPS_PROXY, which is the only way out of the sandbox.
const dispatcher = new EnvHttpProxyAgent({ headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS });
const throughProxy = (url: string, init: object) => undiciFetch(url, { ...init, dispatcher });

try {
  const api: ModelApi = (await APIS[job.api]()).connect(job, {
    apiKey,
    baseURL: job.baseUrl,
    fetch: throughProxy as unknown as typeof fetch,
    // The loop retries, so that each wait is recorded.
    maxRetries: 0,
    timeout: SILENCE_MS,
  });
  const conversation = new Conversation(api, join(homedir(), ".jbench/basic"), job.prompt, job.session);
  print({ event: { type: "session", id: conversation.id } });
  print({ event: end(await work(api, conversation)) });
} catch (error) {
  print({ event: end(failed("agent-error", messageOf(error))) });
}
// A command left in the background would keep this process alive.
process.stdout.write("", () => process.exit(0));
