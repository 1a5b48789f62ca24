import { type Body, type Protocol, REASONING_TOKENS, REPLY_TOKENS, shellCall } from "./protocol.js";

const INPUT = REPLY_TOKENS.input + REPLY_TOKENS.cacheRead;
const ERROR_CODES: Record<number, string> = { 401: "invalid_api_key", 429: "rate_limit_exceeded" };

const error = (status: number, message: string) => ({
  error: { message, code: ERROR_CODES[status] ?? null },
});

function functionCall(tools: string[], command: string) {
  const { name, input } = shellCall(tools, command);
  return { name, arguments: JSON.stringify(input) };
}

/** Codex gives its newer models one tool, which runs JavaScript that calls the others. */
function scriptCall(command: string) {
  const { input } = shellCall(["exec_command"], command);
  return {
    type: "custom_tool_call",
    name: "exec",
    input: `text(await tools.exec_command(${JSON.stringify(input)}))`,
  };
}

export const chatCompletions: Protocol = {
  path: /\/chat\/completions$/,
  modelOf: (body) => body.model,
  effortOf: (body) => body.reasoning_effort,
  toolsOf: (body) => (body.tools ?? []).map((tool: Body) => tool.function.name),
  events({ shell, text, reasoning, model, truncated, refused, deltas = [], ...reply }, id, tools) {
    const head = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", created: 0, model };
    const chunk = (delta: object, finish_reason: string | null = null) => ({
      ...head,
      choices: [{ index: 0, delta, finish_reason }],
    });
    const call = shell && {
      index: 0,
      id: `call_${id}`,
      type: "function",
      function: functionCall(tools, shell),
    };
    const ordinaryStop = shell ? "tool_calls" : "stop";
    const usage = {
      prompt_tokens: INPUT,
      prompt_tokens_details: { cached_tokens: REPLY_TOKENS.cacheRead },
      completion_tokens: REPLY_TOKENS.output,
      completion_tokens_details: { reasoning_tokens: REASONING_TOKENS },
      total_tokens: INPUT + REPLY_TOKENS.output,
      ...reply.usage,
    };
    return [
      chunk({ role: "assistant", reasoning_content: reasoning, content: text ?? "" }),
      ...deltas.map((delta) => chunk(delta)),
      ...(call ? [chunk({ tool_calls: [call] })] : []),
      chunk({}, refused ? "content_filter" : truncated ? "length" : ordinaryStop),
      { ...head, choices: [], usage },
      "[DONE]",
    ];
  },
  error,
};

function itemEvents(item: Body, output_index: number): object[] {
  const at = { item_id: item.id, output_index };
  if (item.type === "reasoning")
    return ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item }));
  const [part] = item.content ?? [];
  const middle = part
    ? [
        { type: "response.content_part.added", ...at, content_index: 0, part: { ...part, text: "" } },
        { type: "response.output_text.delta", ...at, content_index: 0, delta: part.text },
      ]
    : [{ type: "response.function_call_arguments.delta", ...at, delta: item.arguments }];
  const empty = part ? { content: [] } : { arguments: "" };
  return [
    { type: "response.output_item.added", output_index, item: { ...item, ...empty } },
    ...middle,
    { type: "response.output_item.done", output_index, item },
  ];
}

export const responses: Protocol = {
  path: /\/responses$/,
  modelOf: (body) => body.model,
  effortOf: (body) => body.reasoning?.effort,
  // Codex lists the tools of its newer models within the input, in namespaces.
  toolsOf: (body) =>
    (body.tools ?? body.input.flatMap((item: Body) => item.tools ?? []))
      .flatMap((tool: Body) => tool.tools ?? tool)
      .map((tool: Body) => tool.name ?? tool.type),
  events({ shell, text, reasoning, model, truncated, refused }, id, tools) {
    const output: Body[] = [];
    if (reasoning)
      output.push({
        type: "reasoning",
        id: `rs_${id}`,
        summary: [{ type: "summary_text", text: reasoning }],
      });
    if (text) {
      const content = [{ type: "output_text", text, annotations: [] }];
      output.push({ type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content });
    }
    if (shell) {
      const ids = { id: `fc_${id}`, call_id: `call_${id}` };
      const call = tools.includes("exec")
        ? scriptCall(shell)
        : { type: "function_call", ...functionCall(tools, shell) };
      output.push({ ...ids, status: "completed", ...call });
    }
    const head = { id: `resp_${id}`, object: "response", created_at: 0, model };
    const status = truncated || refused ? "incomplete" : "completed";
    const usage = {
      input_tokens: INPUT,
      input_tokens_details: { cached_tokens: REPLY_TOKENS.cacheRead },
      output_tokens: REPLY_TOKENS.output,
      output_tokens_details: { reasoning_tokens: REASONING_TOKENS },
      total_tokens: INPUT + REPLY_TOKENS.output,
    };
    const incomplete_details =
      status === "incomplete" ? { reason: refused ? "content_filter" : "max_output_tokens" } : null;
    return [
      { type: "response.created", response: { ...head, status: "in_progress", output: [] } },
      ...output.flatMap(itemEvents),
      { type: `response.${status}`, response: { ...head, status, output, usage, incomplete_details } },
    ];
  },
  error,
};
