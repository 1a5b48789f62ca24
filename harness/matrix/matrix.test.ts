import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { readPrices } from "../../agents/prices.js";
import { canonicalJson, sha256 } from "../../base/hash.js";
import { temporaryFolder } from "../../testing/cli.js";
import { forgeRun } from "../../testing/make-run.js";
import { RunRig, shell, testAgents } from "../../testing/run-rig.js";
import { readRun } from "../run/read-run.js";
import { localExecutor } from "./executor.js";
import { forecastOf, totalOf } from "./money.js";
import { freezePlan, readMatrix } from "./plan.js";
import { SUITE_1 } from "./protocols.js";
import { readMatrixFile } from "./read-file.js";
import { resolvePlan } from "./resolve-plan.js";
import { runMatrix, skipRuns, surveyMatrix } from "./run-matrix.js";

const rig = new RunRig();
afterAll(() => rig.grader.close());

async function resolved(content, frozen) {
  const path = join(temporaryFolder(), "m.yaml");
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return resolvePlan(readMatrixFile(path), { ...testAgents, readPrices, frozen });
}

const matrixOf = (agents, rest = {}) => resolved({ tasks: ["color-hex"], sandbox: "none", agents, ...rest });
const states = (cells) => cells.map(({ state }) => state);
const executor = localExecutor(2, rig.options());

describe("a matrix file", () => {
  it("multiplies out, repeat by repeat, with an agent's options over the file's", async () => {
    const { plan } = await resolved(`
tasks: [color-hex]
repeats: 2
maxTime: 1h
command: ./go
reportAt: [1h, 15m]
agents:
  - { agent: command, models: [a, Org/B.1], effort: high }
  - { agent: command, maxTime: 90 }
`);
    expect(plan.runs.slice(0, 4).map(({ id, settings }) => [id, settings.maxSeconds])).toEqual([
      ["color-hex-v1_command_a_high_1", 3600],
      ["color-hex-v1_command_org-b-1_high_1", 3600],
      ["color-hex-v1_command_1", 90],
      ["color-hex-v1_command_a_high_2", 3600],
    ]);
    expect(plan).toMatchObject({
      runs: { length: 6 },
      reportSeconds: [900, 3600],
      headline: { activeSeconds: null },
    });
  });

  it.each([
    [
      "tasks: [color-hex]\nrepeat: 3\nagents: [replay]",
      /line 2: there is no key "repeat". Did you mean "repeats"\?/,
    ],
    ["tasks: [color-hex]\nagents:\n  - agent: command\n    max-time: 1h", /line 4: .*Did you mean "maxTime"/],
    [
      '{\n"tasks": ["color-hex"],\n"agents": [{"agent": "command",\n"modle": "a"}]}',
      /line 4: .*Did you mean "model"/,
    ],
    ["tasks: [color-hex]\nagents: [replay]\nmaxTime: soon", /line 3: "maxTime" is wrong. Give a time/],
    ["tasks: [color-hex]", /line 1: the key "agents" is missing/],
    ["agents: [replay]\ntasks:\n  - color-hex\n  - colour-hex", /line 4: .*colour-hex/],
    ["tasks: [color-hex]\nagents:\n  - command", /line 3: The command agent needs --command/],
    [
      "tasks: [color-hex]\ncommand: go\nagents:\n  - command\n  - command",
      /line 5: this agent is listed twice/,
    ],
    [
      "protocol: suite@1\nagents:\n  - agent: command\n    keepGoing: false",
      /line 4: suite@1 fixes "keepGoing"/,
    ],
    ["protocol: suite@1\nmaxCost: 5\nagents: [command]", /line 2: suite@1 fixes "maxCost".*"maxTotalCost"/],
    ["tasks: [color-hex]\nagents:\n  - { agent: basic, model: m, topP: 2 }", /line 3: "topP" is wrong/],
    ["tasks: [color-hex]\nseed: 0\nagents: [{ agent: codex, model: m }]", /line 3: .*takes no --seed/],
    ["protocol: suite@2\nagents: [command]", /line 1: suite@2 draws its tasks from a seed/],
    ["protocol: quick@1\nseed: SEED\nagents: [command]", /line 2: .*placeholder/],
    ["protocol: suite@2\nseed: pilot-7\nagents: [command]", /line 2: .*"pilot" are public/],
    ["protocol: quick@1\nseed: train\nagents: [command]", /line 2: .*Models train on/],
    ["protocol: quick@1\nseed: a b\nagents: [command]", /line 2: .*Use 1 to 62 letters/],
    ["protocol: quick@1\nseed: 2027.10\nagents: [command]", /line 2: .*Put it in quotes/],
    ["protocol: suite@2\nseed: a\nmaxTime: 1m\nagents: [command]", /line 3: suite@2 fixes "maxTime"/],
    ["protocol: suite@1\nseed: a\nagents: [command]", /line 2: this "seed" needs a protocol of draws/],
    ["tasks: [expf]\nmembers: true\nagents: [command]", /line 2: this "members" needs a protocol of draws/],
    ["protocol: suite\nagents: [command]", /line 1: .*Did you mean "suite@1"/],
    ["tasks: [color-hex]\ntasks: [expf]", /line 2: this is not valid YAML/],
    ["", /line 1: the file must hold keys/],
  ])("names the line of a fault: %j", async (text, message) => {
    await expect(resolved(text)).rejects.toThrow(message);
  });

  it("refuses to freeze a key into a plan", async () => {
    vi.stubEnv("TEST_API_KEY", "sk-test-0123456789");
    await expect(matrixOf([{ agent: "command", command: "go sk-test-0123456789" }])).rejects.toThrow(
      /hold a key/,
    );
    vi.unstubAllEnvs();
  });

  it("passes the settings of basic on", async () => {
    const { plan } = await matrixOf([{ agent: "basic", model: "m", maxTurns: 9 }], { temperature: 0 });
    expect(plan.runs[0].settings.agentOptions).toEqual({ temperature: 0, maxTurns: 9 });
  });

  it("still opens a plan of suite@1 that was frozen with a limit on cost", async () => {
    const file = { protocol: "suite@1", agents: [{ agent: "command", command: "go" }] };
    const { plan: frozen } = await resolved(file);
    for (const { settings } of frozen.runs) settings.maxCostUsd = 5;
    expect((await resolved({ ...file, maxCost: 5 }, frozen)).plan).toEqual(frozen);
  });

  it("finds suite@1 as it was published", async () => {
    const { plan } = await resolved({ protocol: "suite@1", agents: [{ agent: "command", command: "go" }] });
    expect(plan).toMatchObject({
      protocol: "suite@1",
      runs: { length: 40 },
      headline: { activeSeconds: 14_400 },
    });
    expect(plan.runs.every(({ task, settings }) => task.headline && settings.keepGoing)).toBe(true);
    expect(sha256(canonicalJson(SUITE_1))).toBe(
      "9124a48f7050c224a24914c72891e01cddef9cf47c3615aed22abde828d70de1",
    );
  });
});

describe("running a matrix", () => {
  it("freezes the plan first, keeps to the limit, and then does only what is missing", async () => {
    const folder = temporaryFolder();
    const command = `[ -e ../../../plan.json ] && ${shell.drop({ padding: 3 })}`;
    const matrix = await matrixOf([{ agent: "command", command }], { repeats: 3 });
    let most = 0;
    const onChange = (cells) => {
      most = Math.max(most, states(cells).filter((state) => state === "running").length);
    };
    expect(states(await runMatrix(folder, matrix, { executor, onChange }))).toEqual(["done", "done", "done"]);
    expect(most).toBe(2);

    const { entries, sha256: planSha256 } = readMatrix(folder);
    const runs = () => entries.map(({ folders }) => readRun(folders[0]));
    const before = runs();
    expect(before[2]).toMatchObject({ points: { length: 1 }, config: { matrix: { planSha256, repeat: 3 } } });
    expect(before[2].disclosures.map(({ kind }) => kind)).toContain("concurrency");
    rmSync(entries[1].folders[0], { recursive: true });
    expect(states(surveyMatrix(folder, matrix.plan))).toEqual(["done", "planned", "done"]);
    await runMatrix(folder, matrix, { executor });
    expect(runs().map(({ head }, index) => head === before[index].head)).toEqual([true, false, true]);

    const changed = await matrixOf([{ agent: "command", command }], { repeats: 4 });
    await expect(runMatrix(folder, changed, { executor })).rejects.toThrow(/frozen.*command_4 is new/);
    const path = join(folder, "plan.json");
    writeFileSync(path, readFileSync(path, "utf8").replace('"activeSeconds": null', '"activeSeconds": 60'));
    expect(() => readMatrix(folder)).toThrow(/changed after it was frozen/);
  });

  it("resumes a run that was interrupted", async () => {
    const folder = temporaryFolder();
    const stop = new AbortController();
    const matrix = await matrixOf([{ agent: "command", command: "true" }]);
    const stopping = localExecutor(1, { ...rig.options(), onRow: () => stop.abort() });
    await expect(runMatrix(folder, matrix, { executor: stopping, signal: stop.signal })).rejects.toThrow(
      /aborted/,
    );
    expect(states(surveyMatrix(folder, matrix.plan))).toEqual(["unfinished"]);
    await runMatrix(folder, matrix, { executor });
    expect(readRun(readMatrix(folder).entries[0].folders[0])).toMatchObject({
      complete: true,
      openings: { length: 2 },
    });
  });

  it("states why a run is missing, and tries an invalid one again only when told", async () => {
    const folder = temporaryFolder();
    const matrix = await matrixOf([{ agent: "streaming", command: "true" }], { repeats: 3 });
    const ids = matrix.plan.runs.map(({ id }) => id);
    await skipRuns(folder, matrix.plan, [ids[2]], "Out of credit.");
    const execute = (job, hooks) =>
      job.matrix.repeat === 1 ? Promise.reject(new Error("No room.")) : executor.execute(job, hooks);
    expect(states(await runMatrix(folder, matrix, { executor: { ...executor, execute } }))).toEqual([
      "failed",
      "invalid",
      "skipped",
    ]);
    const entries = () => readMatrix(folder).entries.map(({ folders, reason }) => [folders.length, reason]);
    expect(entries()).toEqual([
      [0, "It failed: No room."],
      [1, null],
      [0, "Out of credit."],
    ]);
    await runMatrix(folder, matrix, { executor });
    expect(entries()).toEqual([
      [1, null],
      [1, null],
      [0, "Out of credit."],
    ]);
    await runMatrix(folder, matrix, { executor, retry: true });
    expect(entries()).toEqual([
      [2, null],
      [2, null],
      [1, null],
    ]);
  });

  it("resumes, in its own folder, a run that an outage ended", async () => {
    const folder = temporaryFolder();
    const matrix = await matrixOf([{ agent: "command", command: "true" }]);
    await runMatrix(folder, matrix, { executor });
    const [run] = readMatrix(folder).entries[0].folders;
    forgeRun(run, (rows) => {
      const ended = rows.find(({ type }) => type === "turn-ended");
      const invalid = { ...ended, type: "invalid", cause: "outage", detail: "500", resumable: true };
      rows.splice(rows.indexOf(ended), 1, invalid);
    });
    expect(states(surveyMatrix(folder, matrix.plan))).toEqual(["outage"]);
    expect(await runMatrix(folder, matrix, { executor })).toMatchObject([{ state: "done", attempts: 1 }]);
  });

  it("writes nothing if an agent cannot start", async () => {
    const folder = join(temporaryFolder(), "out");
    const matrix = await matrixOf([{ agent: "command", command: "true", env: ["NOT_SET_ANYWHERE"] }]);
    await expect(runMatrix(folder, matrix, { executor })).rejects.toThrow(/NOT_SET_ANYWHERE is not set/);
    expect(existsSync(folder)).toBe(false);
  });
});

describe("the money of a matrix", () => {
  const DOLLAR_A_TOKEN = { input: 1e6, output: 1e6 };
  const call = { type: "call", id: "1", tokens: { input: 1, cacheRead: 0, cacheWrite: 0, output: 0 } };
  const end = (ending) => ({ type: "end", ending });

  function priced(models, command, rest = {}, frozen = undefined) {
    const prices = join(temporaryFolder(), "prices.json");
    writeFileSync(prices, JSON.stringify({ schema: 1, models }));
    const agents = [{ agent: "streaming", model: "m1", command }];
    return resolved({ tasks: ["color-hex"], sandbox: "none", agents, prices, ...rest }, frozen);
  }

  it("is forecast from the limits", async () => {
    const forecast = async (limits, cap) => {
      const { plan } = await priced({}, "true", { repeats: 3, ...limits });
      return forecastOf(surveyMatrix(temporaryFolder(), plan), 2, cap);
    };
    const limits = { maxTime: "2h", maxCost: 10 };
    expect(await forecast(limits)).toEqual({
      runs: 3,
      agentHours: 6,
      hours: 4,
      costUsd: 30,
      uncappedCostUsd: 30,
    });
    expect(await forecast(limits, 25)).toMatchObject({ costUsd: 25, uncappedCostUsd: 30 });
    expect(await forecast({})).toEqual({
      runs: 3,
      agentHours: null,
      hours: null,
      costUsd: null,
      uncappedCostUsd: null,
    });
  });

  it("stops at the cap without cutting a run short, and goes on under a higher one", async () => {
    const folder = temporaryFolder();
    const spend = `if [ ! -e spent ]; then touch spent; ${shell.emit(call)}; case $PWD in *_2/*) sleep 1000;; esac; fi`;
    const command = `${spend}; ${shell.emit(end({ kind: "finished" }))}`;
    const matrix = await priced({ m1: DOLLAR_A_TOKEN }, command, { repeats: 3 });
    const options = { executor: localExecutor(1, rig.options()), maxTotalCostUsd: 1.5 };
    const capped = await runMatrix(folder, matrix, options);
    expect(states(capped)).toEqual(["done", "unfinished", "planned"]);
    expect(totalOf(capped)).toEqual({ tokens: 2, costUsd: 2, isPartial: false });
    expect(states(await runMatrix(folder, matrix, options))).toEqual(states(capped));
    const all = await runMatrix(folder, matrix, { ...options, maxTotalCostUsd: 9 });
    expect([states(all), totalOf(all).costUsd]).toEqual([["done", "done", "done"], 3]);
    await expect(runMatrix(temporaryFolder(), await priced({}, command), options)).rejects.toThrow(
      /"m1" has none/,
    );
  });

  it("includes the attempts that were invalid", async () => {
    const folder = temporaryFolder();
    const matrix = await priced({ m1: DOLLAR_A_TOKEN }, shell.emit(call));
    await runMatrix(folder, matrix, { executor });
    expect(totalOf(await runMatrix(folder, matrix, { executor, retry: true })).costUsd).toBe(2);
  });

  it("lets the price file gain a model, and names a price that has changed", async () => {
    const folder = temporaryFolder();
    const { plan: frozen } = await priced({ m1: DOLLAR_A_TOKEN }, "true");
    freezePlan(folder, frozen);
    const survey = async (models, rest) =>
      surveyMatrix(folder, (await priced(models, "true", rest, frozen)).plan);
    const grown = { m1: DOLLAR_A_TOKEN, m2: DOLLAR_A_TOKEN };
    expect(states(await survey(grown))).toEqual(["planned"]);
    await expect(survey({ m1: { input: 7, output: 7 } })).rejects.toThrow(
      /"prices" was .*, and is .*"input":7/,
    );
    await expect(survey(grown, { maxCost: 3 })).rejects.toThrow(/"maxCost" was not set, and is 3/);
  });
});
