import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { configure, createAgent } from "../agents/registry.js";
import { chooseSandbox } from "../agents/sandbox/choose.js";
import { shellWord } from "../base/format.js";
import type { AgentEvent } from "../harness/agent/agent.js";
import { Grader } from "../harness/grading/grader.js";
import type { RunSettings } from "../harness/run/config.js";
import type { Agents } from "../harness/run/crew.js";
import type { Run } from "../harness/run/read-run.js";
import { type RunOptions, startRun } from "../harness/run/run.js";
import { settingsFrom } from "../harness/run/settings.js";
import type { RunGrader } from "../harness/run/submission-queue.js";
import { loadTask } from "../tasks/machinery/load.js";
import { temporaryFolder } from "./cli.js";
import { type ColorHexVariant, colorHexWat } from "./color-hex-solutions.js";

export async function until(condition: () => unknown): Promise<void> {
  while (!condition()) await sleep(20);
}

/** The files under a folder that contain a text. */
export function filesWith(folder: string, text: string): string[] {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).filter(
    (name) => statSync(join(folder, name)).isFile() && readFileSync(join(folder, name)).includes(text),
  );
}

let drops = 0;

/** Shell lines for an agent. */
export const shell = {
  save: (variant: ColorHexVariant, file = "solution.wat") =>
    `printf %s ${shellWord(colorHexWat(variant))} > .draft && mv .draft ${file}`,
  /** What `jbench grade` does for the harness, without the cost of grading. */
  drop: (variant: ColorHexVariant) => shell.save(variant, `.jbench/outbox/${1e12 + drops++}-test.wat`),
  waitFor: (test: string) => `until ${test}; do sleep 0.05; done`,
  /** For the `streaming` agent. */
  emit: (...events: AgentEvent[]) =>
    `printf '%s\\n' ${events.map((event) => shellWord(JSON.stringify(event))).join(" ")}`,
};

/** The real agents, and `streaming`: a shell line that prints an adapter's events itself. */
export const testAgents: Agents = {
  chooseSandbox,
  createAgent: async (options) =>
    options.agent !== "streaming"
      ? createAgent(options)
      : configure(
          {
            options: { command: "required", model: "optional", effort: "optional" },
            launch: ({ prompt, session }, { command = "" }) => ({
              program: "/bin/sh",
              args: ["-c", command],
              env: { PROMPT: prompt, SESSION: session?.id ?? "" },
              endpoints: [],
            }),
            reader: () => ({ read: (line) => [line as AgentEvent] }),
          },
          options,
        ),
};

export interface RigRun extends Partial<RunSettings> {
  task?: string;
  folder?: string;
}

/** Starts runs that share one real grader, which saves each of them the start of its threads. */
export class RunRig {
  readonly grader = new Grader({ threads: 1 });

  options(overrides: Partial<RunGrader> = {}): RunOptions {
    const { grader } = this;
    const shared: RunGrader = {
      compile: (...args) => grader.compile(...args),
      screen: (...args) => grader.screen(...args),
      prove: (...args) => grader.prove(...args),
      close: async () => undefined,
    };
    return { agents: testAgents, createGrader: () => ({ ...shared, ...overrides }) };
  }

  run(lines: readonly string[], chosen: RigRun = {}, options: Partial<RunOptions> = {}): Promise<Run> {
    const { folder = join(temporaryFolder(), "run"), agent = "command", model, effort, env } = chosen;
    const task = loadTask(chosen.task ?? "color-hex");
    const agentOptions = {
      agent,
      command: lines.join("\n"),
      model: model ?? undefined,
      effort: effort ?? undefined,
      env,
    };
    const settings = settingsFrom(task, agentOptions, { sandbox: "none", ...chosen });
    return startRun(folder, { task, settings }, { ...this.options(), ...options });
  }
}
