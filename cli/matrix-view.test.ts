import { expect, test } from "vitest";
import { describeForecast } from "./matrix-view.js";

test("a forecast warns only of a cap that is below what the runs could need", () => {
  const told = (costUsd, uncappedCostUsd) =>
    describeForecast({ runs: 12, agentHours: 1, hours: 1, costUsd, uncappedCostUsd }, 1, []);
  expect(told(50, 120)).toMatch(/At most \$50.00.*\n.*could need \$120.*unfinished/);
  expect(told(50, null)).toContain("could need more");
  expect(told(120, 120) + told(null, null)).not.toContain("unfinished");
});
