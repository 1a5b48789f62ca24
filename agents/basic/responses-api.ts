import OpenAI from "openai";
import type { Answer, ClientOptions, Job, ModelApi } from "./model-api.js";
import { SHELL_TOOL, SYSTEM_PROMPT } from "./prompts.js";

type Item = OpenAI.Responses.ResponseInputItem;

function answerOf(response: OpenAI.Responses.Response): Answer<Item> {
  const { output, status, model, reasoning, usage } = response;
  const thoughts = output.flatMap((item) =>
    item.type === "reasoning" ? [...(item.summary ?? []), ...(item.content ?? [])] : [],
  );
  const isFiltered = response.incomplete_details?.reason === "content_filter";
  const parts = output.flatMap((item) => (item.type === "message" ? item.content : []));
  const cacheRead = usage?.input_tokens_details?.cached_tokens ?? 0;
  const cacheWrite = usage?.input_tokens_details?.cache_write_tokens ?? 0;
  return {
    messages: output as Item[],
    text: parts.map((part) => (part.type === "output_text" ? part.text : part.refusal)).join(""),
    reasoning: thoughts.map(({ text }) => text).join("\n\n"),
    refusal: isFiltered ? "content_filter" : parts.find(({ type }) => type === "refusal")?.type,
    calls: output.flatMap((item) =>
      item.type === "function_call" ? [{ id: item.call_id, input: item.arguments }] : [],
    ),
    cutOffBy: status === "incomplete" ? "output" : undefined,
    model,
    effort: reasoning?.effort ?? undefined,
    tokens: usage && {
      input: usage.input_tokens - cacheRead - cacheWrite,
      cacheRead,
      cacheWrite,
      output: usage.output_tokens,
    },
  };
}

/** OpenAI's Responses API, with nothing stored on the server. */
export function connect({ model, effort, tuning }: Job, options: ClientOptions): ModelApi<Item> {
  const client = new OpenAI(options);
  return {
    user: (content) => ({ role: "user", content }),
    results: (results) =>
      results.map(({ id, output }) => ({ type: "function_call_output", call_id: id, output })),
    async ask(input) {
      const events = await client.responses.create({
        model,
        instructions: SYSTEM_PROMPT,
        input,
        tools: [{ type: "function", strict: true, ...SHELL_TOOL }],
        ...(effort && { reasoning: { effort: effort as OpenAI.ReasoningEffort } }),
        temperature: tuning.temperature,
        top_p: tuning.topP,
        max_output_tokens: tuning.maxOutputTokens,
        include: ["reasoning.encrypted_content"],
        store: false,
        stream: true,
      });
      for await (const event of events) {
        if (event.type === "response.completed" || event.type === "response.incomplete")
          return answerOf(event.response);
        if (event.type === "response.failed") throw new Error(JSON.stringify(event.response.error));
        if (event.type === "error") throw new Error(`${event.code}: ${event.message}`);
      }
      throw new Error("The stream ended before the reply was complete.");
    },
  };
}
