import { UsageError } from "../../base/errors.js";
import { packageFile } from "../../base/package.js";
import type { AgentEvent } from "../../harness/agent/agent.js";
import { tuningSchema } from "../../harness/agent/tuning.js";
import type { Adapter } from "../adapter.js";
import { chooseApi } from "./choose-api.js";
import type { Job } from "./model-api.js";

const ANTHROPIC = { key: "ANTHROPIC_API_KEY", url: "https://api.anthropic.com" };
const OPENAI = { key: "OPENAI_API_KEY", url: "https://api.openai.com/v1" };
const MAKERS = { messages: ANTHROPIC, responses: OPENAI, chat: OPENAI };

/** The built-in agent: one fixed prompt and one shell tool, the same for every model. */
export const basic: Adapter = {
  options: { model: "required", effort: "optional" },
  keys: ({ model, baseUrl }) =>
    model ? [MAKERS[chooseApi(model, baseUrl).api].key] : [ANTHROPIC.key, OPENAI.key],
  isTunable: true,
  validate({ model = "", baseUrl, seed }) {
    if (seed === undefined || chooseApi(model, baseUrl).api === "chat") return;
    throw new UsageError(
      "Only the Chat Completions API takes a seed. Leave out --seed, or write chat: before the model.",
    );
  },
  launch({ prompt, session, maxSeconds }, options) {
    const { api, model } = chooseApi(options.model ?? "", options.baseUrl);
    const { key: keyVariable, url } = MAKERS[api];
    const baseUrl = options.baseUrl ?? url;
    const job: Job = {
      api,
      model,
      effort: options.effort,
      baseUrl,
      keyVariable,
      prompt,
      session: session?.id,
      tuning: tuningSchema.parse(options),
      maxSeconds,
    };
    return {
      program: process.execPath,
      args: [packageFile("dist/agents/basic/main.js")],
      input: JSON.stringify(job),
      env: {},
      endpoints: [baseUrl],
    };
  },
  reader: () => ({ read: ({ event }: { event?: AgentEvent }) => (event ? [event] : []) }),
};
