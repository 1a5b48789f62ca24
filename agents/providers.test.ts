import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { readTranscript } from "../harness/run/read-transcript.js";
import { canIsolate, hasAgentClis } from "../testing/isolated.js";
import { MockRun, SUBJECTS } from "../testing/mock-run.js";

const { basicMessages, basicResponses, basicChat, claudeCode, codex, gemini, opencodeCustom } = SUBJECTS;
const canRun = canIsolate() && hasAgentClis();

const WORK = { text: "First.", shell: "echo early-$((6 * 7))" };
const DONE = { text: "Done." };
const TOO_LARGE = {
  status: 429,
  text: "Request too large on tokens per min (TPM): Limit 30000, Requested 45000.",
};

const disclosed = (run, kind) => run.disclosures.find((each) => each.kind === kind)?.detail;
const causes = (run) => run.invalid.map(({ cause }) => cause);
const waited = ({ duration }) => duration.seconds - duration.activeSeconds;
const sent = (rig) => rig.mock.requests.map(({ body }) => JSON.parse(body));
const textsOf = (run, kind) =>
  [...readTranscript(run)].flatMap((entry) => (entry.kind === kind ? entry.text : []));

describe.runIf(canRun)("a refusal", () => {
  const REFUSED = { text: "I will", shell: "touch refused", refused: true };

  it.each([basicMessages, basicResponses, claudeCode, codex, gemini, opencodeCustom])(
    "is disclosed under $agent with $model, and the conversation goes on",
    async (subject) => {
      const rig = new MockRun(subject, [WORK, REFUSED, DONE]);
      const run = await rig.finish();
      expect(run.invalid).toEqual([]);
      expect(disclosed(run, "refused")).toMatch(/refusal|content_filter|SAFETY/);
      expect(rig.mock.requests.at(-1).body).toContain("early-42");
      expect(textsOf(run, "message").at(-1)).toBe("Done.");
      // Codex runs a call while the reply still streams, and nothing can be put between it and the server.
      if (subject !== codex) expect(existsSync(join(rig.folder, "workspace/refused"))).toBe(false);
    },
  );

  it.each([basicChat, claudeCode])("voids a run of $agent the third time in a row", async (subject) => {
    const rig = new MockRun(subject, [REFUSED, WORK, REFUSED]);
    const run = await rig.finish();
    expect([causes(run), run.resumable]).toEqual([["refused"], false]);
    expect(rig.mock.requests.length).toBeGreaterThanOrEqual(5);
    if (subject === basicChat) expect(existsSync(join(rig.folder, "workspace/refused"))).toBe(false);
  });
});

describe.runIf(canRun)("a server that fails", () => {
  it.each([gemini, opencodeCustom])("by cutting every stream voids a run of $agent", async (subject) => {
    const rig = new MockRun(subject, [WORK, { text: "I will", cut: true }]);
    const run = await rig.finish("--max-time", "2m");
    expect(causes(run)).toEqual(["dead-stream"]);
    expect(rig.mock.requests.length).toBeLessThan(40);
  });

  it("by going silent is asked again, off the active clock", async () => {
    const run = await new MockRun(basicChat, [{ text: "I will", stall: true }, DONE]).finish(
      "--max-time",
      "30s",
    );
    expect(run).toMatchObject({ valid: true, endReason: "finished" });
    expect(disclosed(run, "dead-stream")).toMatch(/went silent/);
    expect(waited(run)).toBeGreaterThan(7);
  });

  it("with 500 for ten seconds is waited for", async () => {
    const run = await new MockRun(basicChat, [...Array(10).fill({ status: 500 }), DONE]).finish();
    expect(run.invalid).toEqual([]);
    expect(disclosed(run, "outage")).toContain("500");
    expect(waited(run)).toBeGreaterThan(9);
  });

  it("for good voids a run, which can be resumed once it is back", async () => {
    const script = [WORK, { text: "I will", cut: true }];
    const rig = new MockRun(basicChat, script);
    expect(await rig.finish()).toMatchObject({ complete: true, invalid: [{ cause: "dead-stream" }] });
    script[1] = DONE;
    const run = await rig.resume();
    expect(run).toMatchObject({ complete: true, valid: true, resumable: false, endReason: "finished" });
    expect(disclosed(run, "reopened")).toContain("dead-stream");
    expect(rig.mock.requests.at(-1).body).toContain("early-42");
  });
});

describe.runIf(canRun)("a request that is too large for the account", () => {
  it("shrinks under basic", async () => {
    const rig = new MockRun(basicChat, [{ shell: "seq 3000" }, TOO_LARGE, DONE]);
    expect((await rig.finish()).invalid).toEqual([]);
    const [, large, smaller] = rig.mock.requests.map(({ body }) => body.length);
    expect(smaller).toBeLessThan(large / 2);
  });

  it.each([basicChat, opencodeCustom])("ends a run of $agent with the cause", async (subject) => {
    const run = await new MockRun(subject, [TOO_LARGE]).finish();
    expect(run.invalid).toEqual([{ cause: "too-large", detail: expect.stringContaining("Limit 30000") }]);
  });
});

describe.runIf(canRun)("an alias", () => {
  it.each([
    { ...claudeCode, model: "opusplan", served: /sonnet/ },
    { ...gemini, model: "flash-lite", served: /^gemini-.*flash-lite/ },
  ])("such as $model is valid, and the name served is recorded", async (subject) => {
    const run = await new MockRun(subject, [DONE]).finish();
    expect(run.invalid).toEqual([]);
    expect(run.served.at(-1).model).toMatch(subject.served);
  });
});

describe.runIf(canRun)("a server of Chat Completions", () => {
  it("may give calls no index, name its reasoning as vLLM does, and cut the prompt as Ollama does", async () => {
    const signed = { extra_content: { google: { thought_signature: "signed" } } };
    const deltas = [
      { reasoning: "Two " },
      { reasoning: "calls." },
      { tool_calls: [{ id: "a", function: { name: "shell", arguments: '{"command":' }, ...signed }] },
      { tool_calls: [{ function: { arguments: '"echo one"}' } }] },
      { tool_calls: [{ id: "b", function: { name: "shell", arguments: '{"command":"echo two"}' } }] },
    ];
    const rig = new MockRun(basicChat, [{ deltas }, { ...DONE, usage: { prompt_tokens: 1024 } }]);
    const run = await rig.finish();
    expect(sent(rig)[1].messages.slice(2)).toMatchObject([
      { reasoning: "Two calls.", tool_calls: [{ id: "a", ...signed }, { id: "b" }] },
      { tool_call_id: "a", content: "Exit code 0.\none\n" },
      { tool_call_id: "b", content: "Exit code 0.\ntwo\n" },
    ]);
    expect(rig.mock.requests[1].body).not.toContain("cache_control");
    expect(textsOf(run, "reasoning")).toEqual(["Two calls."]);
    expect(disclosed(run, "prompt-cut")).toMatch(/1,024.*OLLAMA_CONTEXT_LENGTH/);
  });

  it("may be llama.cpp, which answers with its file's name, and drops a tool that the template lacks", async () => {
    const rig = new MockRun(basicChat, [{ ...DONE, model: "Local-Model-7B-Q8_0.gguf" }]);
    rig.mock.headers.server = "llama.cpp";
    rig.mock.pages.set("/props", { chat_template_caps: { supports_tools: false } });
    const { invalid } = await rig.finish();
    expect(invalid).toEqual([
      { cause: "agent-error", detail: expect.stringContaining("--chat-template-file") },
    ]);
  });

  it("may be OpenRouter, with its own names, reasoning, cache and errors", async () => {
    const model = "anthropic/claude-4.6-opus-20260205";
    const thought = { type: "reasoning.text", format: "anthropic-claude-v1", index: 0 };
    const sealed = { type: "reasoning.encrypted", data: "opaque", index: 1 };
    const pieces = [
      { ...thought, text: "Look " },
      { ...thought, text: "first." },
      { ...thought, signature: "s" },
      sealed,
    ];
    const usage = { prompt_tokens_details: { cached_tokens: 300, cache_write_tokens: 200 } };
    const error = { message: "Provider returned error", code: 400, metadata: { raw: "The real cause." } };
    const rig = new MockRun({ ...basicChat, model: "anthropic/claude-opus-4.6" }, [
      { ...WORK, model, usage, deltas: pieces.map((piece) => ({ reasoning_details: [piece] })) },
      { status: 400, error: { error } },
    ]);
    const run = await rig.finish();
    const [assistant, result] = sent(rig)[1].messages.slice(2);
    expect(assistant.reasoning_details).toEqual([
      { ...thought, text: "Look first.", signature: "s" },
      sealed,
    ]);
    expect(result.content).toMatchObject([{ cache_control: { type: "ephemeral" } }]);
    expect(textsOf(run, "reasoning")).toEqual(["Look first."]);
    expect(run.served).toEqual([{ model, effort: null }]);
    expect(run.usage.at(-1).tokens).toEqual({ input: 800, cacheRead: 300, cacheWrite: 200, output: 50 });
    expect(run.invalid).toEqual([
      { cause: "agent-error", detail: expect.stringContaining("The real cause.") },
    ]);
  });
});

describe.runIf(canRun)("the settings of basic", () => {
  it.each([
    { ...basicMessages, field: "max_tokens", limit: ["--max-turns", "2"], stored: { maxTurns: 2 } },
    {
      ...basicResponses,
      field: "max_output_tokens",
      limit: ["--max-tokens", "2000"],
      stored: { maxTokens: 2000 },
    },
    { ...basicChat, field: "max_tokens", limit: ["--max-turns", "2", "--seed", "0"], stored: { seed: 0 } },
  ])("reach $model, are recorded, and end a run that is kept going", async (subject) => {
    const rig = new MockRun(subject, [DONE, WORK]);
    const sampling = ["--temperature", "0", "--top-p", "0.9", "--max-output-tokens", "500"];
    const run = await rig.finish(...sampling, ...subject.limit, "--keep-going");
    const request = { temperature: 0, top_p: 0.9, [subject.field]: 500 };
    expect(sent(rig)).toMatchObject([request, request]);
    expect(sent(rig)[0].seed).toBe(subject.stored.seed);
    expect(run).toMatchObject({ valid: true, endReason: subject.limit[0].slice(2) });
    expect(run.config.settings.agentOptions).toMatchObject({ temperature: 0, topP: 0.9, ...subject.stored });
    expect(disclosed(run, "prompt-cut")).toBeUndefined();
  });
});
