import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder } from "../../testing/cli.js";
import { TAR_END, tarHeader, tarPadding, untar } from "./tar.js";

const tarOf = (files) =>
  Buffer.concat([
    ...files.flatMap(([name, bytes]) => [tarHeader(name, bytes.length), bytes, tarPadding(bytes.length)]),
    TAR_END,
  ]);

test("the system's tar reads names of any length, and sizes around a block", () => {
  // A long name's record gains a digit at 1,000 bytes.
  const names = [99, 100, 101, 988, 989, 990, 991].map((length) =>
    "folder-of-some-length/".repeat(50).slice(0, length - 1),
  );
  const files = names.map((name, i) => [`${name}${i}`, Buffer.alloc([0, 511, 512, 513][i % 4], i)]);
  const folder = temporaryFolder();
  execFileSync("tar", ["x"], { cwd: folder, input: tarOf(files) });
  for (const [name, bytes] of files) expect(readFileSync(join(folder, name))).toEqual(bytes);
});

test("an archive that is cut anywhere is refused", () => {
  const files = [
    ["a", Buffer.alloc(600, 1)],
    ["b", Buffer.alloc(0)],
  ];
  const archive = tarOf(files);
  expect([...untar(archive)]).toEqual(files);
  for (let length = 0; length < archive.length; length += 64)
    expect(untar(archive.subarray(0, length))).toBeNull();
});
