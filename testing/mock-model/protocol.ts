/** What every reply of the mock uses. `input` is without the cached tokens, and `output` with the reasoning. */
export const REPLY_TOKENS = { input: 1000, cacheRead: 300, cacheWrite: 0, output: 50 };
export const REASONING_TOKENS = 10;

/** One scripted reply: a shell command or a text. With neither, it is empty. */
export interface Reply {
  shell?: string;
  text?: string;
  /** Answer as this model, whatever was asked for. */
  model?: string;
  /** Stop at the output limit. */
  truncated?: boolean;
  /** Stop with the maker's word for a refusal or a filter. */
  refused?: boolean;
  reasoning?: string;
  /** For Chat Completions, whose servers differ: deltas to send first, and fields of the usage. */
  deltas?: object[];
  usage?: object;
}

// biome-ignore lint/suspicious/noExplicitAny: a request is whatever JSON a CLI sent
export type Body = any;

/** One maker's wire format. */
export interface Protocol {
  path: RegExp;
  modelOf(body: Body, path: string): string;
  effortOf(body: Body): string | undefined;
  toolsOf(body: Body): string[];
  /** The server-sent events of a reply. `id` is different for each. */
  events(reply: Reply & { model: string }, id: number, tools: string[]): (object | string)[];
  /** The same reply in one piece, for clients that fall back to that. */
  whole?(reply: Reply & { model: string }, id: number, tools: string[]): object;
  error(status: number, message: string): object;
}

const SHELL_TOOLS: Record<string, (command: string) => object> = {
  Bash: (command) => ({ command, timeout: 280_000 }),
  bash: (command) => ({ command, description: "Run a command", timeout: 280_000 }),
  exec_command: (cmd) => ({ cmd, yield_time_ms: 30_000 }),
  run_shell_command: (command) => ({ command }),
  shell: (command) => ({ command }),
};

/** A call of whichever shell tool the client offers. */
export function shellCall(tools: string[], command: string): { name: string; input: object } {
  const name = tools.find((tool) => Object.hasOwn(SHELL_TOOLS, tool));
  if (!name) throw new Error(`No shell tool among ${tools.join(", ")}.`);
  return { name, input: SHELL_TOOLS[name](command) };
}
