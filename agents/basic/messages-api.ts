import Anthropic from "@anthropic-ai/sdk";
import type { ClientOptions, Job, ModelApi } from "./model-api.js";
import { SHELL_TOOL, SYSTEM_PROMPT } from "./prompts.js";

interface Message {
  role: "user" | "assistant";
  content: Anthropic.ContentBlockParam[];
}

/** The API demands a limit. */
const OUTPUT_TOKENS = 64_000;

/** Marks the end of the conversation, so that the next call reads all of it from the cache. */
function cached(messages: Message[]): Message[] {
  const last = messages[messages.length - 1];
  const block = { ...last.content[last.content.length - 1], cache_control: { type: "ephemeral" as const } };
  return messages.with(-1, { ...last, content: last.content.with(-1, block) });
}

/** Anthropic's Messages API. */
export function connect({ model, effort, tuning }: Job, options: ClientOptions): ModelApi<Message> {
  const client = new Anthropic(options);
  const { name, description, parameters } = SHELL_TOOL;
  return {
    user: (text) => ({ role: "user", content: [{ type: "text", text }] }),
    results: (results) => [
      {
        role: "user",
        content: results.map(({ id, output }) => ({ type: "tool_result", tool_use_id: id, content: output })),
      },
    ],
    async ask(messages) {
      const stream = client.messages.stream({
        model,
        max_tokens: tuning.maxOutputTokens ?? OUTPUT_TOKENS,
        temperature: tuning.temperature,
        top_p: tuning.topP,
        system: SYSTEM_PROMPT,
        tools: [{ name, description, input_schema: parameters }],
        messages: cached(messages),
        ...(effort && { thinking: { type: "adaptive" }, output_config: { effort: effort as "high" } }),
      });
      const { content, stop_reason, usage, model: served } = await stream.finalMessage();
      const isFull = stop_reason === "model_context_window_exceeded";
      // The API refuses to be sent the empty text that it may itself produce.
      const blocks = content.filter((block) => block.type !== "text" || block.text.trim());
      return {
        messages: [{ role: "assistant", content: blocks as Anthropic.ContentBlockParam[] }],
        text: content.map((block) => (block.type === "text" ? block.text : "")).join(""),
        reasoning: content.flatMap((block) => (block.type === "thinking" ? block.thinking : [])).join("\n\n"),
        refusal: stop_reason === "refusal" ? stop_reason : undefined,
        calls: content.flatMap((block) =>
          block.type === "tool_use" ? [{ id: block.id, input: JSON.stringify(block.input) }] : [],
        ),
        cutOffBy: isFull ? "context" : stop_reason === "max_tokens" ? "output" : undefined,
        model: served,
        tokens: {
          input: usage.input_tokens,
          cacheRead: usage.cache_read_input_tokens ?? 0,
          cacheWrite: usage.cache_creation_input_tokens ?? 0,
          output: usage.output_tokens,
        },
      };
    },
  };
}
