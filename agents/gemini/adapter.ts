import { pathToFileURL } from "node:url";
import { packageFile } from "../../base/package.js";
import type { AgentOptions } from "../../harness/agent/agent.js";
import type { Adapter } from "../adapter.js";
import { writeHomeFile } from "../home-files.js";
import { GeminiStream } from "./stream.js";

const API = ["https://generativelanguage.googleapis.com"];
const SUBSCRIPTION = ["cloudcode-pa", "oauth2", "www"].map((name) => `https://${name}.googleapis.com`);

function settings({ model, effort, login }: AgentOptions): object {
  const thinkingConfig = { thinkingLevel: effort?.toUpperCase() };
  return {
    // Left to guess, the CLI takes a base URL for a kind of login that it then refuses.
    security: { auth: { selectedType: login ? "oauth-personal" : "gemini-api-key" } },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    privacy: { usageStatisticsEnabled: false },
    telemetry: { enabled: false },
    tools: { exclude: ["google_web_search", "web_fetch"] },
    ...(effort && {
      modelConfigs: {
        customOverrides: [{ match: { model }, modelConfig: { generateContentConfig: { thinkingConfig } } }],
      },
    }),
  };
}

export const gemini: Adapter = {
  options: { model: "required", effort: "optional" },
  efforts: ["minimal", "low", "medium", "high"],
  cli: { program: "gemini", npm: "@google/gemini-cli", tested: "0.72.0" },
  keys: () => ["GEMINI_API_KEY"],
  login: { file: ".gemini/oauth_creds.json", pinned: true, command: "gemini" },
  launch({ home, prompt, session }, options) {
    const { model = "", baseUrl, login } = options;
    writeHomeFile(home, ".gemini/settings.json", JSON.stringify(settings(options)));
    return {
      program: "gemini",
      args: [
        ...["--output-format", "stream-json", "--model", model, "--approval-mode", "yolo", "--skip-trust"],
        ...(session ? ["--resume", session.id] : []),
      ],
      input: prompt,
      // On SIGTERM the CLI erases the whole turn from its saved conversation.
      stopSignal: "SIGKILL",
      env: {
        GEMINI_CLI_NO_RELAUNCH: "true",
        NODE_OPTIONS: `--import=${pathToFileURL(packageFile("dist/agents/gemini/preload.js"))}`,
        NO_BROWSER: "true",
        ...(baseUrl && { GOOGLE_GEMINI_BASE_URL: baseUrl }),
      },
      endpoints: baseUrl ? [baseUrl] : login ? SUBSCRIPTION : API,
    };
  },
  reader: (turn) => new GeminiStream(turn),
};
