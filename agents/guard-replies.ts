// Runs inside the CLIs that are written in JavaScript. Left alone, they run the tool calls of a reply that the
// provider went on to refuse, and Gemini CLI does not even tell of the refusal.

/** Within a model's text the quotes are escaped, so only the stream's own fields match. */
const REFUSAL =
  /"(?:stop_reason|finish_reason|finishReason|blockReason|reason)":\s*"(refusal|content_filter|SAFETY|RECITATION|BLOCKLIST|PROHIBITED_CONTENT|SPII)"/;
const TOOL_CALL = /"tool_calls":\s*\[\s*\{|"type":\s*"(?:tool_use|function_call)"|"functionCall":/;

export interface ReplyListener {
  /** Takes each line of a stream, before the CLI does. */
  onLine?(line: string): void;
  /** The connection broke, or was silent for too long. */
  onBreak?(error: Error): void;
}

/** Passes a reply on as it comes, but from its first tool call only once it is whole. A refused one fails. */
async function* guarded(
  body: AsyncIterable<Uint8Array>,
  listener: ReplyListener,
): AsyncGenerator<Uint8Array> {
  const decoder = new TextDecoder();
  const held: Uint8Array[] = [];
  let [rest, refusal] = ["", ""];
  try {
    for await (const chunk of body) {
      const text = rest + decoder.decode(chunk, { stream: true });
      refusal = REFUSAL.exec(text)?.[1] ?? "";
      if (refusal) break;
      const lines = text.split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) listener.onLine?.(line);
      if (held.length > 0 || TOOL_CALL.test(text)) held.push(chunk);
      // An empty chunk tells the CLI's own timer that the stream is alive.
      yield held.length > 0 ? new Uint8Array() : chunk;
    }
  } catch (error) {
    if ((error as Error).name !== "AbortError") listener.onBreak?.(error as Error);
    throw error;
  }
  if (refusal) throw new Error(`A content filter stopped it with the reason ${refusal}.`);
  yield* held;
}

export function guardReplies(listener: ReplyListener = {}): void {
  const plainFetch = globalThis.fetch;
  const guardedFetch: typeof fetch = async (...request) => {
    const response = await plainFetch(...request);
    if (!response.body || !response.headers.get("content-type")?.includes("text/event-stream"))
      return response;
    const chunks = guarded(response.body, listener);
    const body = new ReadableStream({
      async pull(controller) {
        const { done, value } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel: () => void chunks.return(undefined).catch(() => {}),
    });
    return new Response(body, response);
  };
  globalThis.fetch = Object.assign(guardedFetch, plainFetch);
}
