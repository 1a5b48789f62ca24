import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { describe, expect, it } from "vitest";
import { writeAtomically } from "../base/files.js";
import { readRun } from "../harness/run/read-run.js";
import { readTranscript } from "../harness/run/read-transcript.js";
import { canIsolate, DUMMY_KEY, hasAgentClis, MOCK_URL } from "../testing/isolated.js";
import { MockRun, SUBJECTS } from "../testing/mock-run.js";
import { mockWork, UNRULY_TEXT } from "../testing/mock-work.js";
import { processesWith } from "../testing/processes.js";
import { filesWith, until } from "../testing/run-rig.js";
import { ADAPTERS } from "./registry.js";

const { basicMessages, basicResponses, basicChat, claudeCode, codex, gemini, opencode, opencodeCustom } =
  SUBJECTS;
const canRun = canIsolate() && hasAgentClis();

/** What one reply of the mock costs by the price file below, and by Anthropic's list for claude-opus-4-6. */
const COMPUTED = (1000 * 2 + 300 * 0.5 + 50 * 10) / 1e6;
const REPORTED = (1000 * 5 + 300 * 0.5 + 50 * 25) / 1e6;

function priceFile(run, model) {
  const path = join(run.machine.folder, "prices.json");
  writeFileSync(
    path,
    JSON.stringify({ schema: 1, models: { [model]: { input: 2, cacheRead: 0.5, output: 10 } } }),
  );
  return path;
}

describe.runIf(canRun)("a run in the sandbox, against a scripted model behind TLS", () => {
  it.each([
    { ...basicMessages, costSource: "unknown" },
    { ...basicResponses, costSource: "unknown" },
    { ...basicChat, costSource: "unknown" },
    { ...claudeCode, costSource: "reported" },
    { ...codex, costSource: "unknown" },
    { ...gemini, costSource: "unknown" },
    { ...opencode, costSource: "reported" },
  ])("earns a point, and leaves a whole transcript, with $agent and $model", async (subject) => {
    const rig = new MockRun(
      subject,
      mockWork(() => rig.folder),
      { remote: true },
    );
    const run = await rig.finish("--effort", "low");
    const { requests, tokens } = rig.mock;

    expect(run.invalid).toEqual([]);
    expect(run.points).toHaveLength(1);
    expect(run.best).toBeGreaterThan(0);
    const isReported = subject.costSource === "reported";
    expect(run.usage.at(-1)).toMatchObject({
      tokens,
      costSource: subject.costSource,
      costUsd: isReported ? expect.closeTo(REPORTED * requests.length, 9) : null,
    });

    const model = subject.model.replace(/^.*[/:]/, "");
    expect(run.served.at(-1).model).toBe(model);
    expect(run.openings[0]).toMatchObject({
      sandbox: "bubblewrap",
      agentVersion: ADAPTERS[subject.agent].cli?.tested ?? null,
    });
    expect(requests[0]).toMatchObject({ model, effort: "low", key: DUMMY_KEY });
    expect(requests[0].body).toContain(JSON.stringify(run.config.settings.prompt.slice(0, 60)).slice(1, -1));
    expect(requests[0].tools.filter((tool) => /web|fetch|googleSearch/i.test(tool))).toEqual([]);
    expect(run.disclosures.filter(({ kind }) => kind === "blocked")).toEqual([]);

    expect(readFileSync(join(rig.folder, "transcript.log"), "utf8")).toContain("Done.");
    const entries = [...readTranscript(run)].filter(({ kind }) => kind !== "note" && kind !== "command");
    const commands = [...readTranscript(run)].filter(({ kind }) => kind === "command");
    const entry = (kind, text) => ({
      kind,
      text: expect.stringContaining(text),
      seconds: expect.any(Number),
    });
    expect(entries.slice(0, 9)).toMatchObject([
      entry("prompt", run.config.settings.prompt),
      entry("reasoning", "Try the simple thing."),
      entry("message", "First."),
      { kind: "submission", submission: 1 },
      entry("output", "first-42"),
      // Gemini CLI removes terminal codes itself.
      entry("message", subject.agent === "gemini" ? stripVTControlCharacters(UNRULY_TEXT) : UNRULY_TEXT),
      { kind: "submission", submission: 2 },
      entry("output", "second-42"),
      entry("message", "Third."),
    ]);
    expect(commands.slice(0, 3)).toMatchObject(
      ["first-", "second-", "echo ***"].map((text) => entry("command", text)),
    );
    expect(entries.slice(9)).toContainEqual(expect.objectContaining(entry("output", "moduleSha256")));
    expect(entries.at(-1)).toMatchObject(entry("message", "Done."));
    expect(filesWith(rig.folder, DUMMY_KEY)).toEqual([]);
  });
});

describe.runIf(canRun)("a run that is interrupted and resumed", () => {
  it.each([
    { ...basicMessages, signal: "SIGKILL", cost: [COMPUTED * 2, "computed"] },
    // A stopped Claude Code saves its cost. A killed one does not, so only the second reply's is known.
    { ...claudeCode, signal: "SIGTERM", cost: [REPORTED * 2, "reported"] },
    { ...claudeCode, signal: "SIGKILL", cost: [REPORTED, "partial"] },
    { ...codex, model: "gpt-5.5", signal: "SIGKILL", cost: [COMPUTED * 2, "computed"] },
    { ...gemini, signal: "SIGTERM", cost: [COMPUTED * 2, "computed"] },
    { ...opencodeCustom, signal: "SIGKILL", cost: [COMPUTED * 2, "computed"] },
  ])("keeps the conversation of $agent after $signal, and counts each token once", async (subject) => {
    const [costUsd, costSource] = subject.cost;
    const rig = new MockRun(subject, [
      { shell: "echo before-$((6 * 7))" },
      { hang: true },
      { text: "Done." },
    ]);
    const harness = rig.start(
      ...(costSource === "computed" ? ["--prices", priceFile(rig, subject.model)] : []),
    );
    await rig.mock.hung;
    await until(() => readRun(rig.folder).usage.at(-1)?.tokens.output === rig.mock.tokens.output);
    await until(() => filesWith(join(rig.folder, "home"), "before-42").length > 0);
    harness.kill(subject.signal);
    await harness.finished;
    await until(() => processesWith(rig.folder).length === 0);

    const run = await rig.resume();
    expect(run.invalid).toEqual([]);
    expect(rig.mock.requests).toHaveLength(3);
    expect(rig.mock.requests[2].body).toContain("before-42");
    expect(run.usage.at(-1)).toMatchObject({
      tokens: rig.mock.tokens,
      costUsd: expect.closeTo(costUsd, 9),
      costSource,
    });
  });
});

describe.runIf(canRun)("a run is invalid, with the cause,", () => {
  const other = [{ text: "Done.", model: "smaller-model" }];
  it.each([
    { ...claudeCode, cause: "empty-reply", script: [{}] },
    { ...claudeCode, cause: "truncated", script: [{ text: "I will", truncated: true }] },
    { ...claudeCode, cause: "wrong-model", script: other, detail: /claude-opus-4-6, but smaller-model/ },
    // The CLI itself lowers an effort that this model lacks.
    {
      ...claudeCode,
      cause: "wrong-effort",
      script: [{ text: "Done." }],
      effort: "xhigh",
      detail: /xhigh, but high/,
    },
    { ...codex, cause: "empty-reply", script: [{}] },
    { ...codex, cause: "wrong-model", script: other, detail: /gpt-6.2-sol, but smaller-model/ },
  ])("when $agent meets $cause", async ({ cause, script, effort = "high", detail = /./, ...subject }) => {
    const run = await new MockRun(subject, script).finish("--effort", effort);
    expect(run.invalid).toEqual([{ cause, detail: expect.stringMatching(detail) }]);
  });
});

describe.runIf(canRun)("a subscription login", () => {
  it("is refreshed in its own file by codex, and leaves no token in the run", async () => {
    const rig = new MockRun(codex, [{ shell: "cat ~/.codex/auth.json" }, { text: "Done." }]);
    const jwt = (claims) =>
      [{ alg: "none" }, claims, "mock"]
        .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
        .join(".");
    const account = {
      "https://api.openai.com/auth": { chatgpt_plan_type: "plus", chatgpt_account_id: "account" },
    };
    const tokens = (exp) => ({
      id_token: jwt(account),
      access_token: jwt({ ...account, exp }),
      refresh_token: `refresh-token-that-expires-at-${exp}`,
      account_id: "account",
    });
    const [expired, fresh] = [tokens(1), tokens(2 ** 32)];
    const file = join(rig.machine.env.HOME, ".config/jbench/logins/codex/.codex/auth.json");
    writeAtomically(file, JSON.stringify({ tokens: expired, last_refresh: "2020-01-01T00:00:00Z" }));
    rig.mock.pages.set("/token", fresh);
    rig.machine.env.CODEX_REFRESH_TOKEN_URL_OVERRIDE = `${MOCK_URL}/token`;

    const run = await rig.finish("--login", "--env", "CODEX_REFRESH_TOKEN_URL_OVERRIDE");
    expect(run.invalid).toEqual([]);
    expect(rig.mock.requests[0].key).toBe(fresh.access_token);
    expect(JSON.parse(readFileSync(file, "utf8")).tokens).toMatchObject(fresh);
    expect(filesWith(rig.folder, "refresh-token-that")).toEqual([]);
  });
});
