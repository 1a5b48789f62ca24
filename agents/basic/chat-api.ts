import OpenAI from "openai";
import type { Tokens } from "../../harness/agent/usage.js";
import { ChatReply } from "./chat-reply.js";
import type { ClientOptions, Job, ModelApi } from "./model-api.js";
import { SHELL_TOOL, SYSTEM_PROMPT } from "./prompts.js";

type Message = OpenAI.ChatCompletionMessageParam;

/** Anthropic caches only up to a mark, which routers such as OpenRouter pass on. */
function cached(messages: Message[]): Message[] {
  const last = messages[messages.length - 1];
  const content = [{ type: "text", text: last.content, cache_control: { type: "ephemeral" } }];
  return messages.with(-1, { ...last, content } as Message);
}

function tokensOf(usage: OpenAI.CompletionUsage): Tokens {
  const cacheRead = usage.prompt_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = usage.prompt_tokens_details?.cache_write_tokens ?? 0;
  return {
    input: Math.max(0, usage.prompt_tokens - cacheRead - cacheWrite),
    cacheRead,
    cacheWrite,
    // Some servers count reasoning only in the total.
    output: Math.max(usage.completion_tokens, (usage.total_tokens ?? 0) - usage.prompt_tokens),
  };
}

/** OpenAI's Chat Completions API, which most other servers speak too. */
export function connect({ model, effort, baseUrl, tuning }: Job, options: ClientOptions): ModelApi<Message> {
  const client = new OpenAI(options);
  // OpenAI refuses the old name for its reasoning models, and other servers ignore the new one.
  const outputLimit = /\.(openai|azure)\.com$/.test(new URL(baseUrl).hostname)
    ? "max_completion_tokens"
    : "max_tokens";
  return {
    user: (content) => ({ role: "user", content }),
    results: (results) =>
      results.map(({ id, output }) => ({ role: "tool", tool_call_id: id, content: output })),
    async ask(messages) {
      const chunks = await client.chat.completions.create({
        model,
        messages: [
          { role: "system", content: SYSTEM_PROMPT },
          ...(model.startsWith("anthropic/") ? cached(messages) : messages),
        ],
        tools: [{ type: "function", function: SHELL_TOOL }],
        reasoning_effort: effort as OpenAI.ReasoningEffort | undefined,
        temperature: tuning.temperature,
        top_p: tuning.topP,
        seed: tuning.seed,
        [outputLimit]: tuning.maxOutputTokens,
        stream: true,
        stream_options: { include_usage: true },
      });
      const reply = new ChatReply();
      const last: { reason?: string; usage?: OpenAI.CompletionUsage; model?: string } = {};
      for await (const chunk of chunks) {
        const choice = chunk.choices?.[0];
        reply.add(choice?.delta ?? {});
        last.reason = choice?.finish_reason || last.reason;
        last.usage = chunk.usage ?? last.usage;
        last.model = chunk.model || last.model;
      }
      const { reason, usage } = last;
      if (!reason || reason === "error") throw new Error("The stream ended before the reply was complete.");
      const { content, refusal } = reply.texts;
      return {
        messages: [reply.message as Message],
        text: content ?? refusal ?? "",
        reasoning: reply.reasoning,
        calls: reply.calls.map((call) => ({ id: call.id, input: call.function.arguments })),
        cutOffBy: reason === "length" ? "output" : undefined,
        refusal: /^(content_filter|refusal)/.test(reason) ? reason : refusal ? "refusal" : undefined,
        model: last.model,
        tokens: usage && tokensOf(usage),
      };
    },
  };
}
