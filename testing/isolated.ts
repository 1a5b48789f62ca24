import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import type { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { findBubblewrap } from "../agents/sandbox/bubblewrap.js";
import { packageFile } from "../base/package.js";
import { type Finished, temporaryFolder } from "./cli.js";
import { hasSystemProgram } from "./system-program.js";

const MOCK_PORT = 8080;
export const MOCK_URL = `http://127.0.0.1:${MOCK_PORT}`;
export const DUMMY_KEY = "dummy-key-for-the-mock";

const INSTALLED = packageFile("testing/agent-clis/node_modules");
const PLATFORM = `linux-${process.arch}`;
/** The native programs are taken from their own packages, since no install script has put them in place. */
const CLIS = {
  claude: `@anthropic-ai/claude-code-${PLATFORM}/claude`,
  codex: ".bin/codex",
  gemini: ".bin/gemini",
  opencode: `opencode-${PLATFORM}/bin/opencode`,
};

export function hasBubblewrap(): boolean {
  return hasSystemProgram("bubblewrap", "path" in findBubblewrap());
}

export function canIsolate(): boolean {
  const { status } = spawnSync("unshare", ["-rn", "ip", "link"], {
    env: { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" },
  });
  return hasSystemProgram("unshare and ip", status === 0) && hasBubblewrap();
}

export function hasAgentClis(): boolean {
  const present = Object.values(CLIS).every((path) => existsSync(join(INSTALLED, path)));
  return hasSystemProgram("the agent CLIs (npm ci --prefix testing/agent-clis --ignore-scripts)", present);
}

/**
 * A machine for jbench with a new home, dummy keys, and a network whose only server is the test's. Its PATH is one
 * folder, so that no agent CLI but the project's own can be found.
 */
export class IsolatedMachine {
  readonly folder = temporaryFolder();
  readonly env: Record<string, string>;
  readonly #server?: Server;

  constructor(server?: Server, { withClis = true } = {}) {
    this.#server = server;
    const [home, bin] = ["home", "bin"].map((name) => join(this.folder, name));
    for (const folder of [home, bin]) mkdirSync(folder);
    for (const [name, path] of withClis ? Object.entries(CLIS) : [])
      symlinkSync(join(INSTALLED, path), join(bin, name));
    symlinkSync(process.execPath, join(bin, "node"));
    const [bubblewrap] = Object.values(findBubblewrap());
    symlinkSync(bubblewrap, join(bin, "bwrap"));
    this.env = {
      PATH: bin,
      HOME: home,
      TMPDIR: this.folder,
      JBENCH_CACHE: process.env.JBENCH_CACHE ?? join(home, "cache"),
      ANTHROPIC_API_KEY: DUMMY_KEY,
      OPENAI_API_KEY: DUMMY_KEY,
      GEMINI_API_KEY: DUMMY_KEY,
    };
  }

  /** Starts `jbench`. The process is the harness itself. */
  start(args: string[]): { kill(signal: NodeJS.Signals): void; finished: Promise<Finished> } {
    const main = [process.execPath, packageFile("dist/testing/isolated-main.js")];
    const child = spawn("/usr/bin/unshare", ["-rn", ...main, ...args], {
      cwd: this.folder,
      env: { ...this.env, MOCK_PORT: `${MOCK_PORT}` },
      stdio: ["ignore", "pipe", "pipe", "ipc"],
    });
    child.once("message", (_message, handle) => {
      const listener = (handle as Server).on("connection", (socket) =>
        this.#server?.emit("connection", socket),
      );
      child.once("exit", () => listener.close()).disconnect();
    });
    const finished = Promise.all([
      once(child, "exit"),
      text(child.stdout as Readable),
      text(child.stderr as Readable),
    ]);
    return {
      kill: (signal) => child.kill(signal),
      finished: finished.then(([[status], stdout, stderr]) => ({ status, stdout, stderr })),
    };
  }
}
