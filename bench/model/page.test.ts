import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { describeCostTable } from "../../cost-model/describe.js";
import { RULES_2 } from "../../rules/versions.js";
import { splitAtRegion } from "../support/manual.js";
import { PAGE } from "./page.js";

/** The formatter pads tables, and nothing else. */
const unpadded = (markdown) => markdown.replace(/-{3,}/g, "---").replace(/\s+/g, "");

test("the manual's cost table is current (else run: npm run bench -- model --write)", () => {
  const [, region] = splitAtRegion(readFileSync(PAGE, "utf8"), "weights");
  expect(unpadded(region)).toBe(unpadded(describeCostTable(RULES_2)));
});
