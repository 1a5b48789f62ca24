import { mkdirSync } from "node:fs";
import { join } from "node:path";
import type { Adapter } from "../agents/adapter.js";
import { command } from "../agents/command.js";
import { configure } from "../agents/registry.js";
import { chooseSandbox } from "../agents/sandbox/choose.js";
import type { AgentOptions, Ending } from "../harness/agent/agent.js";
import type { Place, SandboxOptions } from "../harness/agent/sandbox.js";
import { runTurn, type TurnEvent, type TurnHooks } from "../harness/agent/turn.js";
import { NO_USAGE } from "../harness/agent/usage.js";
import { temporaryFolder } from "./cli.js";

export function newPlace(run = join(temporaryFolder(), "run")): Place {
  mkdirSync(join(run, "workspace"), { recursive: true });
  mkdirSync(join(run, "home"), { recursive: true });
  return { workspace: join(run, "workspace"), home: join(run, "home") };
}

export interface OneTurn extends SandboxOptions, Partial<AgentOptions> {
  adapter?: Adapter;
  place?: Place;
  hooks?: Partial<TurnHooks>;
}

/** Runs one turn of an agent, which is the `command` agent unless an adapter is given. */
export async function oneTurn({
  adapter = command,
  place = newPlace(),
  hooks,
  sandbox = "none",
  network,
  ...options
}: OneTurn): Promise<{ ending: Ending; events: TurnEvent[]; stdout: string; stderr: string }> {
  const result = { events: [] as TurnEvent[], stdout: "", stderr: "" };
  const agent = configure(adapter, { agent: "test", ...options });
  const ending = await runTurn(
    agent,
    await chooseSandbox({ sandbox, network }),
    { ...place, prompt: "Work." },
    {
      usage: NO_USAGE,
      onEvent: (event) => result.events.push(event),
      onOutput: (stream, bytes) => {
        result[stream] += bytes;
      },
      ...hooks,
    },
  );
  return { ending, ...result };
}
