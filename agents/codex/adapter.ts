import type { AgentOptions } from "../../harness/agent/agent.js";
import type { Adapter } from "../adapter.js";
import { writeHomeFile } from "../home-files.js";
import { CodexStream } from "./stream.js";

const API = ["https://api.openai.com"];
const SUBSCRIPTION = ["https://chatgpt.com", "https://auth.openai.com"];

/** JSON's strings are TOML's too. */
function settings({ effort, baseUrl }: AgentOptions, hasKey: boolean): string {
  const lines = [
    'web_search = "disabled"',
    'cli_auth_credentials_store = "file"',
    "check_for_update_on_startup = false",
    // Both fetch catalogues at each start, and an account's apps could search the web.
    "features.plugins = false",
    "features.apps = false",
    "analytics.enabled = false",
    "feedback.enabled = false",
    'otel.metrics_exporter = "none"',
  ];
  if (effort) lines.push(`model_reasoning_effort = ${JSON.stringify(effort)}`);
  // Codex ignores OPENAI_BASE_URL, so another endpoint has to be a provider of its own.
  if (baseUrl) {
    lines.push(
      'model_provider = "endpoint"',
      `chatgpt_base_url = ${JSON.stringify(baseUrl)}`,
      "[model_providers.endpoint]",
      'name = "endpoint"',
      `base_url = ${JSON.stringify(baseUrl)}`,
      hasKey ? 'env_key = "CODEX_API_KEY"' : "requires_openai_auth = true",
    );
  }
  return `${lines.join("\n")}\n`;
}

export const codex: Adapter = {
  options: { model: "required", effort: "optional" },
  cli: { program: "codex", npm: "@openai/codex", tested: "0.177.3" },
  keys: () => ["CODEX_API_KEY", "OPENAI_API_KEY"],
  login: { file: ".codex/auth.json", command: "codex login" },
  launch({ home, prompt, session }, options, key) {
    writeHomeFile(home, ".codex/config.toml", settings(options, key !== undefined));
    return {
      program: "codex",
      args: [
        ...["exec", "--json", "--model", options.model ?? "", "--skip-git-repo-check"],
        "--dangerously-bypass-approvals-and-sandbox",
        ...(session ? ["resume", session.id] : []),
        "-",
      ],
      input: prompt,
      env: { ...(key && { CODEX_API_KEY: key.value }) },
      endpoints: options.baseUrl ? [options.baseUrl] : options.login ? SUBSCRIPTION : API,
    };
  },
  reader: (turn) => new CodexStream(turn),
};
