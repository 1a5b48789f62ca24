import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { temporaryFolder } from "../testing/cli.js";
import { Cache } from "./cache.js";
import { sha256 } from "./hash.js";

test("values are kept by section and key, until they are deleted", () => {
  const root = temporaryFolder();
  new Cache(root, "a").putJson("../key", { cost: 1 });
  expect(new Cache(root, "a").getJson("../key")).toEqual({ cost: 1 });
  expect(new Cache(root, "b").get("../key")).toBeUndefined();
  new Cache(root, "a").delete("../key");
  expect(new Cache(root, "a").get("../key")).toBeUndefined();
});

test("an entry that was cut, changed or copied from another key is a miss", () => {
  const root = temporaryFolder();
  const cache = new Cache(root, "a");
  cache.putJson("key", "value");
  const path = join(root, "a", readdirSync(join(root, "a"))[0]);
  const whole = readFileSync(path);
  cache.putJson("other", "value");
  const other = readdirSync(join(root, "a"))
    .map((name) => join(root, "a", name))
    .find((file) => file !== path);
  for (const damaged of [
    "",
    whole.subarray(0, -1),
    whole.toString().replace("value", "valve"),
    readFileSync(other),
  ]) {
    writeFileSync(path, damaged);
    expect(cache.get("key")).toBeUndefined();
  }
});

test("a folder that cannot be written keeps nothing, and is no error", () => {
  const file = join(temporaryFolder(), "file");
  writeFileSync(file, "");
  for (const cache of [new Cache(file, "a"), new Cache(null, "a")]) {
    cache.putJson("key", 1);
    expect(cache.get("key")).toBeUndefined();
  }
});

describe("with a limit of 1 MiB", () => {
  afterEach(() => vi.unstubAllEnvs());
  const THIRD = Buffer.alloc(330_000);

  function limited() {
    vi.stubEnv("JBENCH_CACHE_MB", "1");
    const root = temporaryFolder();
    const pathOf = (section, key) => join(root, section, sha256(key));
    const put = (section, key, hoursAgo = 0, options = {}) => {
      new Cache(root, section, options).put(key, THIRD);
      const time = new Date(Date.now() - hoursAgo * 3_600_000);
      utimesSync(pathOf(section, key), time, time);
    };
    return { root, put, has: (section, key) => existsSync(pathOf(section, key)) };
  }

  test("the entry that was used longest ago goes, whatever its section", () => {
    const { root, put, has } = limited();
    put("a", "read since", 3);
    put("b", "unused", 2);
    put("a", "newer", 1);
    new Cache(root, "a").get("read since");
    put("a", "newest");
    expect([has("a", "read since"), has("b", "unused"), has("a", "newer"), has("a", "newest")]).toEqual([
      true,
      false,
      true,
      true,
    ]);
  });

  test("what is in use, what is kept for good and what jbench did not write all stay", () => {
    const { root, put, has } = limited();
    put("register", "old", 9, { forGood: true });
    put("a", "old", 9);
    mkdirSync(join(root, "blobs"));
    const others = [join(root, "blobs", sha256("x")), join(root, "a", "notes.txt")];
    for (const path of others) {
      writeFileSync(path, THIRD);
      utimesSync(path, 0, 0);
    }
    const fresh = ["1", "2", "3", "4", "5"];
    for (const key of fresh) put("a", key);
    expect([has("a", "old"), has("register", "old")]).toEqual([false, true]);
    expect([...fresh.map((key) => has("a", key)), ...others.map(existsSync)]).not.toContain(false);
  });

  test("a limit that is no number is a mistake of use", () => {
    vi.stubEnv("JBENCH_CACHE_MB", "1GB");
    expect(() => new Cache(temporaryFolder(), "a").putJson("key", 1)).toThrow(/JBENCH_CACHE_MB is "1GB"/);
  });
});
