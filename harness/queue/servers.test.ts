import { afterEach, describe, expect, test } from "vitest";
import { jbench, startJbench } from "../../testing/cli.js";
import { freePort, redisIsInstalled, startWorker, TestRedis } from "../../testing/redis.js";
import { hasSystemProgram } from "../../testing/system-program.js";

describe.skipIf(!hasSystemProgram("redis-server", redisIsInstalled))(
  "a Redis that is set up otherwise",
  () => {
    const cleanUps = [];
    afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

    async function redisWith(flags) {
      // A cluster listens on a second port, which by default may be out of range.
      const second = ["--cluster-port", String(await freePort())];
      const redis = await TestRedis.start(() => [...flags.split(" "), ...second]);
      cleanUps.push(() => redis.stop());
      return redis.url;
    }
    const user = (rights) => `--user default on nopass ${rights}`;
    const certify = (url) => ["task", "certify", "color-hex", "--redis", url];

    test.each([
      ["the rights that the manual names", user("~jbench* +@all -@dangerous +client|setname")],
      ["INFO renamed", "--rename-command INFO hidden"],
    ])("with %s, it works without a warning, and SIGTERM ends the worker", async (_name, flags) => {
      const url = await redisWith(flags);
      const worker = await startWorker(url);
      cleanUps.push(() => worker.child.kill("SIGKILL"));
      expect(await jbench(certify(url))).toMatchObject({
        status: 0,
        stderr: expect.not.stringMatching(/info/i),
      });
      expect(await jbench(["status", "--redis", url])).toMatchObject({ status: 0, stderr: "" });
      worker.child.kill("SIGTERM");
      expect(await worker.finished).toMatchObject({
        status: 143,
        stderr: expect.stringMatching(/^Worker.*\nStopped.*\n$/),
      });
    });

    test.each([
      ["a cluster", "--cluster-enabled yes", "It is a cluster"],
      ["no scripts", user("~* +@all -@scripting"), "-@dangerous"],
      ["no blocking commands", user("~* +@all -@blocking"), "-@dangerous"],
      ["no TIME", user("~* +@all -time"), "'time'"],
      ["other keys", user("~other* +@all"), "~jbench*"],
      ["no memory", "--maxmemory 1", "memory to spare"],
    ])("with %s, the worker and the coordinator exit 3 with the cause", async (_name, flags, cause) => {
      const url = await redisWith(flags);
      const started = [["worker", "--threads", "1", "--redis", url], certify(url)].map((args) =>
        startJbench(args),
      );
      cleanUps.push(() => started.map(({ child }) => child.kill("SIGKILL")));
      for (const { status, stderr } of await Promise.all(started.map(({ finished }) => finished))) {
        expect(stderr).toContain("jbench: Cannot use Redis at 127.0.0.1:");
        expect(stderr).toContain(cause);
        expect(status).toBe(3);
      }
    });
  },
);
