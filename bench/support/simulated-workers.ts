// Many workers in one process, for the queue's benchmark. Each claims its shards checked without running them.

import { serveQueues } from "../../harness/queue/worker.js";
import type { PartRunner } from "../../verifiers/parts.js";
import type { Shard } from "../../verifiers/shard.js";

const [url, count] = process.argv.slice(2);
const runner: PartRunner = {
  capacity: 1,
  run: async (_problem, shard) => ({ checked: (shard as Shard).count, digests: [] }),
  close: async () => {},
};

for (let started = 0; started < Number(count); started++) {
  await new Promise((onNotice, onError) => {
    serveQueues(url, { threads: 1, stallSeconds: 15, runner, onNotice }, new AbortController().signal).catch(
      onError,
    );
  });
}
process.on("disconnect", () => process.exit());
process.on("message", () => {
  const { user, system } = process.cpuUsage();
  process.send?.((user + system) / 1000);
});
process.send?.("ready");
