import { pathToFileURL } from "node:url";
import { UsageError } from "../../base/errors.js";
import { packageFile } from "../../base/package.js";
import type { AgentOptions } from "../../harness/agent/agent.js";
import type { Adapter, Key } from "../adapter.js";
import { OpenCodeStream } from "./stream.js";

interface Provider {
  keys: string[];
  hosts: string[];
  loginHosts?: string[];
}

const PROVIDERS = new Map<string, Provider>([
  ["anthropic", { keys: ["ANTHROPIC_API_KEY"], hosts: ["api.anthropic.com"] }],
  [
    "openai",
    { keys: ["OPENAI_API_KEY"], hosts: ["api.openai.com"], loginHosts: ["chatgpt.com", "auth.openai.com"] },
  ],
  [
    "google",
    {
      keys: ["GEMINI_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
      hosts: ["generativelanguage.googleapis.com"],
    },
  ],
  ["openrouter", { keys: ["OPENROUTER_API_KEY"], hosts: ["openrouter.ai"] }],
  ["opencode", { keys: ["OPENCODE_API_KEY"], hosts: ["opencode.ai"] }],
]);

const SWITCHED_OFF = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "CLAUDE_CODE"];

function providerOf({ model = "" }: AgentOptions): string {
  return model.split("/")[0];
}

function settings(options: AgentOptions, key?: Key): object {
  const { model = "", effort, baseUrl } = options;
  const provider = providerOf(options);
  // Any other provider's endpoint is taken to speak Chat Completions, and to know the effort asked for.
  const isCustom = baseUrl && !PROVIDERS.has(provider);
  const variants = isCustom && effort ? { [effort]: { reasoningEffort: effort } } : undefined;
  return {
    permission: { webfetch: "deny", websearch: "deny" },
    share: "disabled",
    plugin: [pathToFileURL(packageFile("dist/agents/opencode/plugin.js"))],
    provider: {
      [provider]: {
        options: { baseURL: baseUrl, apiKey: key && `{env:${key.name}}` },
        ...(isCustom && { npm: "@ai-sdk/openai-compatible" }),
        ...(baseUrl && { models: { [model.slice(provider.length + 1)]: { variants } } }),
      },
    },
  };
}

export const opencode: Adapter = {
  options: { model: "required", effort: "optional" },
  cli: { program: "opencode", npm: "opencode-ai", tested: "1.19.5" },
  keys(options) {
    if (!options.model) return [...PROVIDERS.values()].flatMap(({ keys }) => keys);
    return PROVIDERS.get(providerOf(options))?.keys ?? (options.baseUrl ? ["OPENAI_API_KEY"] : []);
  },
  login: { file: ".local/share/opencode/auth.json", command: "opencode auth login" },
  validate(options) {
    if (!/^[^/]+\/./.test(options.model ?? "")) {
      throw new UsageError("opencode names a model with its provider. Give --model as PROVIDER/MODEL.");
    }
    if (PROVIDERS.has(providerOf(options)) || options.baseUrl || options.allowHosts?.length) return;
    throw new UsageError(
      `jbench knows the hosts of these providers only: ${[...PROVIDERS.keys()].join(", ")}. ` +
        "For another, give --base-url, or else its host with --allow-host and its key's variable with --env.",
    );
  },
  launch({ prompt, session }, options, key) {
    const { model = "", effort, baseUrl, login } = options;
    const { hosts = [], loginHosts = [] } = PROVIDERS.get(providerOf(options)) ?? {};
    return {
      program: "opencode",
      args: [
        // Without a title, it would ask a model for one.
        ...["run", "--format", "json", "--model", model, "--auto", "--title", "jbench"],
        ...(effort ? ["--variant", effort] : []),
        ...(session ? ["--session", session.id] : []),
      ],
      input: prompt,
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify(settings(options, key)),
        ...Object.fromEntries(SWITCHED_OFF.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
        // At each start it would fetch a package of types for plugins.
        npm_config_offline: "true",
      },
      endpoints: baseUrl
        ? [baseUrl]
        : [...hosts, ...(login ? loginHosts : [])].map((host) => `https://${host}`),
    };
  },
  reader: (turn) => new OpenCodeStream(turn),
};
