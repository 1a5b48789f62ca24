import { execFile, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../base/package.js";
import { createPool } from "../index.js";
import { temporaryFolder } from "../testing/cli.js";
import { chatCompletions } from "../testing/mock-model/openai.js";
import { hasSystemProgram } from "../testing/system-program.js";

const TOOLS = packageFile("testing/python/.venv/bin");
const TASK = "texture-decode@1:small:train-0";
const NO_DIVISION = { old: "div(k, 3)", new: "(k * 11 >> 5)" };

const hasPython = hasSystemProgram(
  "Python 3.11 with venv",
  spawnSync("python3", ["-c", "import ensurepip, sys; assert sys.version_info >= (3, 11)"]).status === 0,
);
const run = (program, args, options) =>
  promisify(execFile)(program, args, { maxBuffer: 2 ** 26, ...options });

const { grade, prompt, close } = await createPool();
afterAll(close);

/** Found without Python. */
async function gainOf(...edits) {
  const { source: plain } = await prompt({ task: TASK, start: "plain" });
  const source = edits.reduce((text, edit) => text.replace(edit.old, edit.new), plain);
  const [start, end] = await Promise.all([
    grade({ task: TASK, source: plain, quick: true }),
    grade({ task: TASK, source }),
  ]);
  expect(end.verdict).toBe("proven");
  expect(end.score).toBeGreaterThan(start.score);
  return end.score - start.score;
}

describe.skipIf(!hasPython)("the package", () => {
  test("passes its own tests", async () => {
    const { stderr } = await run("python3", ["-B", "-m", "unittest", "discover", "-s", "tests"], {
      cwd: packageFile("python"),
    });
    expect(stderr).toMatch(/Ran [1-9]\d+ tests.*\n\nOK\n$/);
  });

  test("plays the manual's episode in a new virtual environment, whose rewards add up to its proven gain", async () => {
    const cwd = temporaryFolder();
    const [, example] = /```python\n(.*?)```/s.exec(readFileSync(packageFile("docs/training.md"), "utf8"));
    writeFileSync(join(cwd, "episode.py"), example);
    await run("python3", ["-m", "venv", "venv"], { cwd });
    await run(join(cwd, "venv/bin/pip"), ["install", "--quiet", packageFile("python")], { cwd });
    const { stdout } = await run(join(cwd, "venv/bin/python"), ["episode.py"], { cwd });

    const rewards = [...stdout.matchAll(/^reward (\S+)/gm)].map(([, reward]) => Number(reward));
    expect(rewards.map(Math.sign)).toEqual([0, 1, 0, 1]);
    expect(stdout).toContain("wrong");
    const gain = await gainOf(NO_DIVISION, { old: "a * (64 - w) + b * w", new: "a * 64 + (b - a) * w" });
    expect(rewards.reduce((sum, reward) => sum + reward)).toBeCloseTo(gain, 5);
    expect(Number(/^gain (\S+)/m.exec(stdout)[1])).toBeCloseTo(gain, 5);
  });
});

/** A mock model on loopback, which gives these replies in turn. */
async function scriptedModel(replies) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse((await text(request)) || "{}");
    if (!body.messages) return response.writeHead(404).end();
    const content = replies[requests.push(JSON.stringify(body.messages)) - 1];
    if (body.stream) {
      response.writeHead(200, { "content-type": "text/event-stream" });
      for (const event of chatCompletions.events({ text: content, model: "mock" }, requests.length, []))
        response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
      return response.end();
    }
    const choices = [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }];
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const reply = {
      id: `${requests.length}`,
      object: "chat.completion",
      created: 0,
      model: "mock",
      choices,
      usage,
    };
    response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}/v1`, requests };
}

/** Runs the installed tools in a new home, with a dummy key, and none of the user's settings but those for packages. */
function toolsIn(cwd, more) {
  const kept = Object.entries(process.env).filter(([name]) =>
    /^(JBENCH_CACHE|TMPDIR|SSL_CERT_FILE|UV_.*)$/.test(name),
  );
  const env = {
    ...Object.fromEntries(kept),
    PATH: [TOOLS, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
    HOME: cwd,
    PYTHONPATH: [packageFile("python"), packageFile("examples")].join(delimiter),
    PYTHONDONTWRITEBYTECODE: "1",
    OPENAI_API_KEY: "dummy-key-for-the-mock",
    ...more,
  };
  return (program, ...args) => run(join(TOOLS, program), args, { cwd, env });
}

const hasTools = hasSystemProgram(
  "verifiers and OpenEvolve (testing/python/install.sh)",
  existsSync(join(TOOLS, "vf-eval")),
);

describe.skipIf(!hasTools)("with a mock model", () => {
  test("verifiers plays an episode, and records its gain", async () => {
    const edit = `<old>${NO_DIVISION.old}</old><new>${NO_DIVISION.new}</new>`;
    const { url, requests } = await scriptedModel(["<profile/>", edit]);
    const cwd = temporaryFolder();
    const tool = toolsIn(cwd, {
      // The harness of verifiers installs its own client when it starts. The date pins that.
      UV_EXCLUDE_NEWER: "2026-12-25T00:00:00Z",
      UV_PYTHON_DOWNLOADS: "never",
      UV_SYSTEM_CERTS: "true",
      HF_HUB_OFFLINE: "1",
    });
    await tool(
      "vf-eval",
      ...`jbench-verifiers -n 1 -m mock --no-push --no-rich --run.name test
         --client.base-url ${url} --client.api-key-var OPENAI_API_KEY
         --env.taskset.family texture-decode@1 --env.start plain --env.turns 2`.split(/\s+/),
    );
    expect(requests).toEqual([
      expect.stringContaining("## Specification"),
      expect.stringContaining("By line"),
    ]);
    const { traces } = JSON.parse(readFileSync(join(cwd, "outputs/test/traces.jsonl"), "utf8"));
    expect(traces[0].rewards.gain.score).toBeCloseTo(await gainOf(NO_DIVISION), 9);
  });

  test("OpenEvolve keeps the proven improvement, and not the wrong one", async () => {
    const diff = (old, replacement) => `<<<<<<< SEARCH\n${old}\n=======\n${replacement}\n>>>>>>> REPLACE`;
    const { source } = await prompt({ task: TASK });
    const [line] = /^ *switch \(load<u8>\(MODE_OF.*/m.exec(source);
    const better = line.replace(/load<u8>\(MODE_OF \+ (.*)\)\) \{/, "$1) {");
    const { url, requests } = await scriptedModel([diff(line, "  switch (0) {"), diff(line, better)]);
    const cwd = temporaryFolder();
    const tool = toolsIn(cwd, { JBENCH_TASK: TASK, OPENAI_API_BASE: url, OPENAI_BASE_URL: url });
    const evaluator = packageFile("examples/jbench_openevolve.py");
    await tool("python", evaluator, "mock", url);
    await tool(
      "openevolve-run",
      "solution.ts",
      evaluator,
      ..."--config openevolve.yaml -i 2 -o out".split(" "),
    );

    expect(requests).toEqual(Array(2).fill(expect.stringContaining("## Specification")));
    const [log] = readdirSync(join(cwd, "out/logs"));
    expect(readFileSync(join(cwd, "out/logs", log), "utf8")).toContain("combined_score=0.0000");
    const best = await grade({ task: TASK, source: readFileSync(join(cwd, "out/best/best_program.ts")) });
    const { metrics } = JSON.parse(readFileSync(join(cwd, "out/best/best_program_info.json"), "utf8"));
    expect(best.gain).toBeGreaterThan(0);
    expect(metrics).toMatchObject({ combined_score: best.reward, gain: best.gain });
  });
});
