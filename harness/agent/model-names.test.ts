import { expect, it } from "vitest";
import { isSameModel } from "./model-names.js";

it.each([
  ["claude-sonnet-4-5", "claude-sonnet-4-5-20250929", true],
  ["claude-opus-4-6[1m]", "claude-opus-4-6", true],
  ["anthropic/claude-opus-4.6", "claude-opus-4-6", true],
  ["opus", "claude-opus-4-6", true],
  ["gpt-5", "gpt-5-2025-08-07", true],
  ["chat:qwen3:latest", "qwen3", true],
  ["anthropic/claude-opus-4.6", "anthropic/claude-4.6-opus-20260205", true],
  ["deepseek/deepseek-r1:free", "deepseek/deepseek-r1", true],
  ["flash-lite", "gemini-3.1-flash-lite-preview", true],
  ["opusplan", "claude-sonnet-4-6", true],
  ["smollm2", "SmolLM2-135M-Instruct-Q8_0.gguf", true],
  ["qwen3:32b", "models/Qwen3-32B-Q4_K_M.gguf", true],
  ["qwen3:32b", "Qwen3-8B-Q4_K_M.gguf", false],
  ["llama-3", "Llama-3.1-8B.gguf", false],
  ["opusplan", "claude-haiku-4-5", false],
  ["flash-lite", "gemini-3-flash", false],
  ["flash", "gemini-3.1-flash-lite", false],
  ["claude-opus-4.6", "claude-6.4-opus", false],
  ["claude-opus-4.6", "claude-4.6-sonnet-20260205", false],
  ["opus", "claude-sonnet-4-5", false],
  ["claude-opus-4", "claude-opus-4-6", false],
  ["gpt-5", "gpt-5-mini", false],
  ["gpt-4o-2024-08-06", "gpt-4o-2024-11-20", false],
  ["qwen3:32b", "qwen3:8b", false],
])("takes %s and %s for the same model: %s", (asked, served, same) => {
  expect(isSameModel(asked, served)).toBe(same);
});
