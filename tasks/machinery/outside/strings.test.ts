import { expect, test } from "vitest";
import { loadTask } from "../load.js";
import { compareStrings, converterOf } from "./strings.js";

test.each(["json-escape", "percent-decode"])("Node agrees with the oracle of %s", async (name) => {
  expect(compareStrings(loadTask(name), await converterOf(name), 2000)).toHaveProperty("sha256");
});

test("a converter that accepts an invalid string is caught", async () => {
  const { convert } = await converterOf("percent-decode");
  const lenient = { software: "a lenient decoder", convert: (input) => convert(input) ?? input };
  expect(compareStrings(loadTask("percent-decode"), lenient, 2000).difference).toContain(
    "the oracle gives invalid",
  );
});

test("a task with no converter is named in the error", async () => {
  await expect(converterOf("color-hex")).rejects.toThrow("tasks/color-hex/outside.ts does not exist");
});
