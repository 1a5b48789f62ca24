import {
  type Body,
  type Protocol,
  REASONING_TOKENS,
  REPLY_TOKENS,
  type Reply,
  shellCall,
} from "./protocol.js";

const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  429: "RESOURCE_EXHAUSTED",
};

function content({ shell, text, reasoning }: Reply, tools: string[]) {
  const call = shell ? shellCall(tools, shell) : undefined;
  const parts = [
    ...(reasoning ? [{ text: reasoning, thought: true }] : []),
    ...(text ? [{ text }] : []),
    ...(call ? [{ functionCall: { name: call.name, args: call.input } }] : []),
  ];
  return { role: "model", parts };
}

function whole(reply: Reply, id: number, tools: string[]) {
  const { input, cacheRead, output } = REPLY_TOKENS;
  const finishReason = reply.refused ? "SAFETY" : reply.truncated ? "MAX_TOKENS" : "STOP";
  return {
    responseId: `response-${id}`,
    modelVersion: reply.model,
    candidates: [{ content: content(reply, tools), finishReason }],
    usageMetadata: {
      promptTokenCount: input + cacheRead,
      cachedContentTokenCount: cacheRead,
      candidatesTokenCount: output - REASONING_TOKENS,
      thoughtsTokenCount: REASONING_TOKENS,
      totalTokenCount: input + cacheRead + output,
    },
  };
}

export const gemini: Protocol = {
  path: /:(streamG|g)enerateContent$/,
  modelOf: (_body, path) => path.replace(/^.*\/|:.*$/g, ""),
  effortOf: (body) => body.generationConfig?.thinkingConfig?.thinkingLevel?.toLowerCase(),
  toolsOf: (body) =>
    (body.tools ?? []).flatMap(
      (tool: Body) => tool.functionDeclarations?.map(({ name }: Body) => name) ?? Object.keys(tool),
    ),
  whole,
  events: (reply, id, tools) => [
    {
      responseId: `response-${id}`,
      modelVersion: reply.model,
      candidates: [{ content: content(reply, tools) }],
    },
    whole({ model: reply.model, truncated: reply.truncated, refused: reply.refused }, id, tools),
  ],
  error: (code, message) => ({ error: { code, message, status: STATUSES[code] ?? "UNAVAILABLE" } }),
};
