import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../testing/cli.js";
import { Cache } from "./cache.js";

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
