import { isIP } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { Redis, type RedisOptions, ReplyError } from "ioredis";
import { MachineError, messageOf, UsageError } from "../../base/errors.js";
import { lastingRefusal, survey } from "./survey.js";

/** The number is the version of all that jbench keeps in Redis. Other versions do not see each other. */
export const PREFIX = "jbench1";

const CONNECT_MS = 5000;
const PING_MS = 1000;
const NOTICE_AFTER_MS = 5000;
const GIVE_UP_MS = 120_000;
const CLOSE_MS = 2000;

export interface LinkOptions {
  onNotice?: (text: string) => void;
  /** Wait for ever for a Redis that has gone away, as a worker does. */
  patient?: boolean;
}

/** No message ever quotes the URL, since it may hold a password. */
function parseUrl(text: string): RedisOptions {
  const unreadable = new UsageError(
    "--redis takes redis://[[USER]:PASSWORD@]HOST[:PORT][/DB], or rediss:// for TLS. Percent-encode the password's special characters.",
  );
  if (!URL.canParse(text)) throw unreadable;
  const url = new URL(text);
  if (
    !/^rediss?:$/.test(url.protocol) ||
    !url.hostname ||
    !/^(\/\d*)?$/.test(url.pathname + url.search + url.hash)
  )
    throw unreadable;
  const host = url.hostname.replace(/^\[|\]$/g, "");
  try {
    return {
      host,
      port: Number(url.port || 6379),
      db: Number(url.pathname.slice(1)),
      username: decodeURIComponent(url.username) || undefined,
      password: decodeURIComponent(url.password) || process.env.REDISCLI_AUTH,
      tls: url.protocol === "rediss:" ? { servername: isIP(host) ? undefined : host } : undefined,
    };
  } catch {
    throw unreadable;
  }
}

const nameOf = ({ host, port }: RedisOptions): string => `${host}:${port}`;

/** A connection to Redis that outlasts its restarts. Commands wait while it is away. */
export class Link {
  readonly redis: Redis;
  /** For BullMQ's own connections. */
  readonly connection: RedisOptions & { retryStrategy(): number };
  /** Host and port alone. */
  readonly name: string;
  readonly notice: (text: string) => void;
  readonly #lost = new AbortController();
  readonly #closers: (() => Promise<unknown>)[] = [];
  #watchdog?: NodeJS.Timeout;

  private constructor(server: RedisOptions, { onNotice = () => {} }: LinkOptions) {
    this.connection = { ...server, maxRetriesPerRequest: null, retryStrategy: () => 250, keepAlive: 10_000 };
    this.name = nameOf(server);
    this.notice = onNotice;
    this.redis = new Redis({ ...this.connection, lazyConnect: true, disconnectTimeout: 100 });
  }

  static async open(url: string, options: LinkOptions = {}): Promise<Link> {
    const server = parseUrl(url);
    const timer = new AbortController();
    const tooLate = sleep(CONNECT_MS, null, timer).then(() =>
      Promise.reject(new Error(`no answer in ${CONNECT_MS / 1000} s`)),
    );
    let link: Link | undefined;
    try {
      link = new Link(
        { ...server, ...(await Promise.race([survey(server, PREFIX, timer.signal), tooLate])) },
        options,
      );
      const { redis } = link;
      await Promise.race([
        new Promise((_, reject) => redis.on("error", reject)),
        redis.connect().then(() => redis.ping()),
        tooLate,
      ]);
    } catch (error) {
      link?.redis.disconnect();
      const cause = messageOf(error) || (error as NodeJS.ErrnoException).code;
      const advice =
        "Check that it is running, and the URL's host, port, password and scheme (rediss:// for TLS).";
      throw new MachineError(
        `Cannot use Redis at ${nameOf(server)}: ${lastingRefusal(error) ?? `${cause}. ${advice}`}`,
      );
    } finally {
      timer.abort();
    }
    link.#watch(options.patient ?? false);
    return link;
  }

  /** Aborted, with a MachineError, once Redis has been away too long, or has refused what jbench cannot do without. */
  get lost(): AbortSignal {
    return this.#lost.signal;
  }

  /** For an error that nobody awaits. Most are the connection's and pass, but a lasting refusal loses the link. */
  readonly note = (error: unknown): void => {
    const refusal = lastingRefusal(error);
    if (refusal) this.#lost.abort(new MachineError(`Cannot use Redis at ${this.name}: ${refusal}`));
  };

  /** The error to report for a command that failed. */
  explain(error: unknown): unknown {
    this.note(error);
    if (this.lost.aborted) return this.lost.reason;
    if (!(error instanceof ReplyError)) return error;
    const advice = "jbench needs a server that is no replica, and that has memory to spare.";
    return new MachineError(
      `Cannot use Redis at ${this.name}: ${messageOf(error).replace(/\.$/, "")}. ${advice}`,
    );
  }

  /** Has something that uses this link closed with it, and notes its errors. */
  own<T extends { on(event: "error", listener: (error: Error) => void): unknown; close(): Promise<unknown> }>(
    user: T,
  ): T {
    user.on("error", this.note);
    this.onClose(() => user.close());
    return user;
  }

  onClose(closer: () => Promise<unknown>): void {
    this.#closers.unshift(closer);
  }

  async close(): Promise<void> {
    clearInterval(this.#watchdog);
    // A polite close waits for Redis, which may be gone.
    for (const close of this.#closers.splice(0)) {
      const wait = sleep(this.redis.status === "ready" ? CLOSE_MS : 0, null, { ref: false });
      await Promise.race([close().catch(() => {}), wait]);
    }
    this.redis.disconnect();
  }

  #watch(patient: boolean): void {
    // Counted in ticks, so that time for which this process was suspended is not held against Redis.
    let silentMs = 0;
    this.#watchdog = setInterval(() => {
      if (silentMs === 0) {
        const answered = () => {
          if (silentMs > NOTICE_AFTER_MS) this.notice(`Redis at ${this.name} is back.`);
          silentMs = 0;
        };
        this.redis.ping().then(answered, answered);
      }
      silentMs += PING_MS;
      if (silentMs === NOTICE_AFTER_MS + PING_MS)
        this.notice(`Redis at ${this.name} does not answer. Waiting for it.`);
      if (patient || silentMs < GIVE_UP_MS) return;
      const advice = "Start it, and run the same command again to continue.";
      this.#lost.abort(
        new MachineError(`Redis at ${this.name} has not answered for ${GIVE_UP_MS / 1000} s. ${advice}`),
      );
      clearInterval(this.#watchdog);
      this.redis.disconnect();
    }, PING_MS).unref();
  }
}
