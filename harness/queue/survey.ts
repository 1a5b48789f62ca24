import { Redis, type RedisOptions, ReplyError } from "ioredis";
import { messageOf } from "../../base/errors.js";

/** Replies that will be the same however often a command is tried, each with its fix. */
const LASTING_REFUSALS: [RegExp, string][] = [
  [
    /^(CROSSSLOT|CLUSTERDOWN|MOVED) |in cluster mode/,
    "It is a cluster, and jbench needs a single server. Start one without cluster-enabled.",
  ],
  [
    /NOPERM|user executing the script|ACL failure|unknown (Redis )?command/i,
    "jbench needs Redis 6.2 or later, and a user with at least the rights `~jbench* +@all -@dangerous +client|setname`.",
  ],
];

/** The cause and the fix, if the error shows that waiting for this Redis is of no use. */
export function lastingRefusal(error: unknown): string | undefined {
  if (!(error instanceof ReplyError)) return undefined;
  const [, fix] = LASTING_REFUSALS.find(([pattern]) => pattern.test(messageOf(error))) ?? [];
  // Redis repeats the arguments of a command that it does not know, and a password may be among them.
  return fix && `${messageOf(error).replace(/, with args.*|\.$/s, "")}. ${fix}`;
}

/**
 * Tries a server on a connection of its own, and gives the options that other connections need for it.
 * It throws what a cluster answers, or a user that may not touch keys with this prefix.
 */
export async function survey(
  options: RedisOptions,
  prefix: string,
  signal: AbortSignal,
): Promise<{ enableReadyCheck?: false; skipVersionCheck?: true }> {
  const redis = new Redis({ ...options, enableReadyCheck: false, disconnectTimeout: 100 });
  signal.addEventListener("abort", () => redis.disconnect());
  const ask = async () => {
    // The keys lie in two slots. A server that is still loading its data is waited for later.
    await redis.exists(`${prefix}:a`, `${prefix}:b`).catch((error) => {
      if (!messageOf(error).startsWith("LOADING")) throw error;
    });
    // INFO counts as dangerous, and is often denied or renamed. The libraries can do without it.
    return redis.info("server").then(
      () => ({}),
      () => ({ enableReadyCheck: false, skipVersionCheck: true }) as const,
    );
  };
  try {
    return await Promise.race([new Promise<never>((_, reject) => redis.on("error", reject)), ask()]);
  } finally {
    redis.disconnect();
  }
}
