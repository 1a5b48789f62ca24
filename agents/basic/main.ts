// The process of the basic agent. It runs inside the sandbox, like any other agent's CLI.
import { homedir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { messageOf } from "../../base/errors.js";
import { end, failed } from "../endings.js";
import { Conversation } from "./conversation.js";
import { LlamaCppCheck } from "./llama-cpp.js";
import { work } from "./loop.js";
import type { Job, ModelApi } from "./model-api.js";
import { Patience } from "./patience.js";
import { print } from "./print.js";

/** Longer than any silence that `Patience` allows, so that the SDKs' own timers never decide. */
const TIMEOUT_MS = 60 * 60_000;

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

const patience = new Patience(job);
const llamaCpp = new LlamaCppCheck(patience.fetch);

try {
  const api: ModelApi = (await APIS[job.api]()).connect(job, {
    apiKey,
    baseURL: job.baseUrl,
    fetch: llamaCpp.fetch,
    // The loop retries, so that each wait is recorded.
    maxRetries: 0,
    timeout: TIMEOUT_MS,
  });
  const conversation = new Conversation(api, join(homedir(), ".jbench/basic"), job.prompt, job.session);
  print({ type: "session", id: conversation.id });
  const ending = await work(job, api, conversation, patience);
  const fault = conversation.hasActed ? undefined : await llamaCpp.fault(job.baseUrl, apiKey);
  print(end(fault ?? ending));
} catch (error) {
  print(end(failed("agent-error", messageOf(error))));
}
// A command left in the background would keep this process alive.
process.stdout.write("", () => process.exit(0));
