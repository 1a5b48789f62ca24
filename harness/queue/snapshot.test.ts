import {
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  renameSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { afterEach, expect, test } from "vitest";
import { temporaryFolder } from "../../testing/cli.js";
import { AGENT_FOLDER_LIMITS, readChunks, walk } from "./folder-reader.js";
import { restoreSnapshot } from "./snapshot.js";

const limits = { ...AGENT_FOLDER_LIMITS };
afterEach(() => Object.assign(AGENT_FOLDER_LIMITS, limits));

function folderWith(files) {
  const root = realpathSync(temporaryFolder());
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  return root;
}

/** `onFound` acts as the agent does, between the listing of an entry and its reading. */
async function copyOf(root, onFound = () => {}) {
  const copy = {};
  for await (const found of walk(root)) {
    onFound(found.path);
    if (!found.stats.isFile()) continue;
    copy[found.path] = "";
    try {
      for await (const bytes of readChunks(root, found, 0, () => [])) copy[found.path] += bytes;
    } catch (error) {
      copy[found.path] = error.code;
    }
  }
  return copy;
}

test.each([
  ["bytes", 8],
  ["entries", 4],
])(
  "an agent's folder has one limit on all its %s, which the deepest files meet first",
  async (limit, most) => {
    AGENT_FOLDER_LIMITS[limit] = most;
    const kept = {
      "workspace/solution.ts": "four",
      "workspace/a/one": "four",
      "sources/own": "not the agent's",
    };
    expect(await copyOf(folderWith({ ...kept, "workspace/a/b/two": "four" }))).toEqual(kept);
  },
);

test("a file of holes is left out, and one that grows is read only as far as it was counted", async () => {
  const root = folderWith({ "workspace/holes": "", "workspace/grows": "four" });
  truncateSync(join(root, "workspace/holes"), 2 ** 24);
  const grow = (path) => path === "workspace/grows" && truncateSync(join(root, path), 2 ** 24);
  expect(await copyOf(root, grow)).toEqual({ "workspace/grows": "four" });
});

test.each([
  ["workspace/a", {}],
  ["workspace/a/file", { "workspace/a/file": "ENOENT" }],
])(
  "a folder swapped for a link once %s is listed gives nothing of the worker's",
  async (moment, expected) => {
    const [root, outside] = [folderWith({ "workspace/a/file": "own" }), folderWith({ file: "private" })];
    const swap = (path) => {
      if (path !== moment) return;
      renameSync(join(root, "workspace/a"), join(root, "workspace/moved"));
      symlinkSync(outside, join(root, "workspace/a"));
    };
    expect(await copyOf(root, swap)).toEqual(expected);
  },
);

test("a forged manifest makes no link through another, and none in place of the harness's files", async () => {
  const [outside, folder] = [temporaryFolder(), join(temporaryFolder(), "run")];
  const entries = [
    { path: "workspace", folder: true },
    { path: "workspace/out", link: outside },
    { path: "workspace/out/planted", link: "anywhere" },
    { path: "transcript.log", link: join(outside, "appended") },
  ];
  // It has no files, so Redis is not asked.
  expect(await restoreSnapshot(null, "key", { entries }, folder)).toBe(true);
  expect([readdirSync(outside), readdirSync(folder)]).toEqual([[], ["workspace"]]);
  expect(readlinkSync(join(folder, "workspace/out"))).toBe(outside);
});
