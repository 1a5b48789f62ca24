import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { member as utf8 } from "../utf8-to-utf16/format.js";
import { member as varint } from "../varint-decode/format.js";

describe.each([
  ["utf8-to-utf16", utf8],
  ["varint-decode", varint],
])("%s", (name, { definition, files }) => {
  const pathOf = (file) => packageFile("tasks", name, "v1", file);

  test.each(Object.entries(files))("%s is what the family makes of its format", async (file, text) => {
    await expect(text).toMatchFileSnapshot(pathOf(file));
  });

  test("task.json holds what the family makes of its format", () => {
    expect(JSON.parse(readFileSync(pathOf("task.json"), "utf8"))).toMatchObject(definition);
  });
});
