// Loaded by Node before Gemini CLI, whose output leaves out reasoning, refusals and broken streams.

import { guardReplies } from "../guard-replies.js";

interface Chunk {
  candidates?: { content?: { parts?: { thought?: boolean; text?: string }[] } }[];
}

// The CLI later takes over `process.stdout.write`.
const write = process.stdout.write.bind(process.stdout);
const print = (type: string, content?: string) => write(`${JSON.stringify({ type, content })}\n`);

function printThoughts(line: string): void {
  if (!line.startsWith("data:") || !line.includes('"thought"')) return;
  try {
    const { candidates }: Chunk = JSON.parse(line.slice("data:".length));
    for (const { thought, text } of candidates?.[0]?.content?.parts ?? [])
      if (thought) print("jbench_thought", text);
  } catch {
    // What a malformed line means is for the CLI to say.
  }
}

// The agent's own commands are to run without this.
delete process.env.NODE_OPTIONS;
guardReplies({ onLine: printThoughts, onBreak: ({ message }) => print("jbench_break", message) });
