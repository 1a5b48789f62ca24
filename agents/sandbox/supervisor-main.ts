// The parent of an agent, inside the sandbox if there is one. It ends the agent's whole process tree when the
// agent exits, when the harness says so, and when the channel to the harness closes because the harness died.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type Server } from "node:net";
import { messageOf } from "../../base/errors.js";
import type { Exit } from "../../harness/agent/sandbox.js";
import { killMarked, signalProcess } from "./process-mark.js";
import type { Orders, Report } from "./supervise.js";

const NOT_STARTED: Exit = { code: 127, signal: null };

// An agent's `pkill node` is not meant for this process, and SIGUSR1 would open Node's debugger.
process.title = "jbench-supervisor";
process.on("SIGUSR1", () => {});

function report(message: Report, server?: Server): Promise<unknown> {
  return new Promise((resolve) => process.send?.(message, server, {}, resolve));
}

/** A socket made here belongs to the sandbox's network, yet the harness can accept its connections. */
async function handOverListener(host: string, port: number): Promise<void> {
  const server = createServer().listen(port, host);
  await once(server, "listening");
  const taken = once(process, "message");
  await report({ listening: { host, port } }, server);
  await taken;
  server.close();
}

function runAgent({ command: [program, ...args], env, stopSignal, graceMs }: Orders): Promise<Exit> {
  const agent = spawn(program, args, { env, stdio: "inherit", detached: true });
  const signalGroup = (signal: NodeJS.Signals) => agent.pid && signalProcess(-agent.pid, signal);
  const stop = () => {
    signalGroup(stopSignal);
    setTimeout(signalGroup, graceMs, "SIGKILL");
  };
  process.on("SIGTERM", stop).on("message", stop);
  process.on("disconnect", () => signalGroup("SIGKILL"));
  return new Promise((resolve, reject) => {
    agent.on("error", reject).on("exit", (code, signal) => {
      signalGroup("SIGKILL");
      resolve({ code, signal });
    });
  });
}

const [orders] = (await once(process, "message")) as [Orders];
let exit = NOT_STARTED;
try {
  for (const { host, port } of orders.listeners) await handOverListener(host, port);
  await report({ started: true });
  if (process.connected) exit = await runAgent(orders);
} catch (error) {
  console.error(`jbench could not start ${orders.command[0]}: ${messageOf(error)}`);
}
await killMarked(orders.mark);
await report({ exit });
process.exit(0);
