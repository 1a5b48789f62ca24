import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { MachineError, messageOf } from "../../base/errors.js";
import type { Build } from "../build.js";
import type { Target } from "../language.js";
import type { TextLanguage } from "../languages.js";
import type { DebugInfo } from "../source-map.js";

export interface Job extends Target {
  language: TextLanguage;
  text: string;
  seconds: number;
}

/** Jobs and replies cross as lines of JSON, and replies keep the order of their jobs. */
type Reply =
  Exclude<Build, { module: unknown }> | { base64: string; debug?: DebugInfo } | { failure: string };

const ENDED = { failure: "its process ended" };

function onLines(socket: Socket, use: (line: string) => void): void {
  // An error also closes the socket, which is where both sides deal with it.
  socket.on("error", () => {});
  createInterface({ input: socket })
    .on("error", () => {})
    .on("line", use);
}

/** The compiler's side. `run` must finish jobs in the order in which it gets them. */
export function serveJobs(socket: Socket, run: (job: Job) => Promise<Build>): void {
  onLines(socket, async (line) => {
    let reply: Reply;
    try {
      const build = await run(JSON.parse(line));
      reply =
        "module" in build
          ? { base64: Buffer.from(build.module).toString("base64"), debug: build.debug }
          : build;
    } catch (error) {
      reply = { failure: messageOf(error) };
    }
    socket.write(`${JSON.stringify(reply)}\n`);
  });
}

/** The side that asks. It keeps its process alive only while it waits for a reply. */
export class JobClient {
  readonly #socket: Socket;
  readonly #waiting: ((reply: Reply) => void)[] = [];

  constructor(socket: Socket) {
    this.#socket = socket;
    onLines(socket, (line) => this.#waiting.shift()?.(JSON.parse(line)));
    socket.on("close", () => {
      for (const answer of this.#waiting.splice(0)) answer(ENDED);
    });
  }

  get ended(): boolean {
    return this.#socket.destroyed;
  }

  async run(job: Job): Promise<Build> {
    const reply = await new Promise<Reply>((resolve) => {
      if (this.ended) return resolve(ENDED);
      this.#waiting.push(resolve);
      this.#socket.ref().write(`${JSON.stringify(job)}\n`);
    });
    if (this.#waiting.length === 0) this.#socket.unref();
    if ("failure" in reply) throw new MachineError(`The compiler failed: ${reply.failure}. Try again.`);
    return "base64" in reply ? { module: Buffer.from(reply.base64, "base64"), debug: reply.debug } : reply;
  }

  close(): void {
    this.#socket.destroy();
  }
}
