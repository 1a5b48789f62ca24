import { type Body, type Protocol, REPLY_TOKENS, type Reply, shellCall } from "./protocol.js";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

function message({ shell, text, reasoning, model, truncated, refused }: Reply, id: number, tools: string[]) {
  const content: Body[] = [];
  if (reasoning) content.push({ type: "thinking", thinking: reasoning, signature: "signed" });
  if (text) content.push({ type: "text", text });
  if (shell) content.push({ type: "tool_use", id: `toolu_${id}`, ...shellCall(tools, shell) });
  const ordinaryStop = shell ? "tool_use" : "end_turn";
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content,
    stop_reason: refused ? "refusal" : truncated ? "max_tokens" : ordinaryStop,
    stop_sequence: null,
    usage: {
      input_tokens: REPLY_TOKENS.input,
      cache_read_input_tokens: REPLY_TOKENS.cacheRead,
      cache_creation_input_tokens: REPLY_TOKENS.cacheWrite,
      output_tokens: REPLY_TOKENS.output,
    },
  };
}

function blockEvents(block: Body, index: number): object[] {
  const [start, delta] = {
    text: [{ text: "" }, { type: "text_delta", text: block.text }],
    thinking: [{ thinking: "" }, { type: "thinking_delta", thinking: block.thinking }],
    tool_use: [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }],
  }[block.type as "text" | "thinking" | "tool_use"];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...start } },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}

export const anthropic: Protocol = {
  path: /\/messages$/,
  modelOf: (body) => body.model,
  effortOf: (body) => body.output_config?.effort,
  toolsOf: (body) => (body.tools ?? []).map((tool: Body) => tool.name),
  whole: message,
  events(reply, id, tools) {
    const { content, stop_reason, usage, ...rest } = message(reply, id, tools);
    return [
      {
        type: "message_start",
        message: { ...rest, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
      { type: "message_stop" },
    ];
  },
  error: (status, text) => ({
    type: "error",
    error: { type: ERROR_TYPES[status] ?? "api_error", message: text },
  }),
};
