import { spawn } from "node:child_process";
import type { Socket } from "node:net";
import { parse } from "node:path";
import { MachineError } from "../../base/errors.js";
import { packageFile } from "../../base/package.js";
import type { Build } from "../build.js";
import { type Job, JobClient } from "./channel.js";
import { connectToWarm, warmSocketPath } from "./warm-socket.js";

/** Runs the bundled compilers in another process, which starts with the first job and never keeps this one alive. */
export class CompilerProcess {
  #warm: boolean;
  #client?: Promise<JobClient>;

  /** A `warm` process outlives this one, and is shared with the user's other commands. */
  constructor(warm: boolean) {
    this.#warm = warm;
  }

  async run(job: Job): Promise<Build> {
    const earlier = this.#client;
    if (earlier && (await earlier).ended && this.#client === earlier) this.#client = undefined;
    this.#client ??= this.#connect();
    const [client, warm] = [this.#client, this.#warm];
    try {
      return await (await client).run(job);
    } catch (error) {
      // Others can end a shared process, so the job gets a second chance in one of our own.
      if (!warm || !(error instanceof MachineError) || !this.#client) throw error;
      if (this.#client === client) this.close();
      this.#warm = false;
      this.#client ??= this.#connect();
      return this.run(job);
    }
  }

  close(): void {
    this.#client?.then((client) => client.close());
    this.#client = undefined;
  }

  async #connect(): Promise<JobClient> {
    const path = this.#warm ? warmSocketPath() : undefined;
    return new JobClient((path && (await connectToWarm(path))) || start(path));
  }
}

function start(socketPath: string | undefined): Socket {
  const main = packageFile("dist/compilers/process/child-main.js");
  // It holds neither our folder nor our pipes, and has its own group, so that Ctrl-C reaches only us.
  const child = spawn(process.execPath, socketPath ? [main, socketPath] : [main], {
    cwd: parse(main).root,
    stdio: ["ignore", "ignore", "ignore", "pipe"],
    detached: true,
    windowsHide: true,
  });
  const socket = child.stdio[3] as Socket;
  child.on("error", () => socket.destroy()).unref();
  return socket;
}
