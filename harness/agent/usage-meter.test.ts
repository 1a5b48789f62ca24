import fc from "fast-check";
import { expect, it } from "vitest";
import { NO_USAGE } from "./usage.js";
import { UsageMeter } from "./usage-meter.js";

const tokens = (input, output = 0) => ({ input, cacheRead: 0, cacheWrite: 0, output });

it("counts each token once, however often and in whatever order calls and totals come", () => {
  const reports = [
    ...Array.from({ length: 100 }, (_, id) => (meter) => meter.call(`${id}`, { tokens: tokens(10) })),
    ...[0, 400, 1000].map((sum) => (meter) => meter.total([{ tokens: tokens(sum), costUsd: sum / 100 }])),
  ];
  const twice = [...reports, ...reports];
  fc.assert(
    fc.property(fc.shuffledSubarray(twice, { minLength: twice.length }), (shuffled) => {
      const meter = new UsageMeter({ tokens: tokens(7), costUsd: 1, costSource: "reported" }, {});
      for (const report of shuffled) report(meter);
      expect(meter.usage).toEqual({ tokens: tokens(1007), costUsd: 11, costSource: "reported" });
    }),
  );
});

it("replaces a call's provisional count with its final one", () => {
  const meter = new UsageMeter(NO_USAGE, {});
  meter.call("a", { tokens: tokens(10, 1) });
  meter.call("a", { tokens: tokens(10, 50) });
  expect(meter.usage.tokens).toEqual(tokens(10, 50));
});

it("adds a conversation's total to what came before the conversation, not before the turn", () => {
  const usage = (input) => ({ ...NO_USAGE, tokens: tokens(input) });
  const meter = new UsageMeter(usage(105), {});
  meter.total([{ tokens: tokens(130) }], usage(5));
  expect(meter.usage).toEqual(usage(135));
});

it("shows a price that is missing or 0 as unknown", () => {
  const meter = new UsageMeter(NO_USAGE, { model: "m-1", prices: { "m-2": { input: 1, output: 1 } } });
  meter.call("a", { tokens: tokens(10), costUsd: 0 });
  expect(meter.usage).toMatchObject({ costUsd: null, costSource: "unknown" });
});

it("keeps the cost so far as a lower bound when calls follow the last total", () => {
  const meter = new UsageMeter(NO_USAGE, {});
  meter.call("a", { tokens: tokens(10) });
  meter.total([{ tokens: tokens(10), costUsd: 2 }]);
  meter.call("b", { tokens: tokens(10) });
  expect(meter.usage).toEqual({ tokens: tokens(20), costUsd: 2, costSource: "partial" });
});

it("prices each kind of token by the user's file, which outranks the CLI's figure", () => {
  const meter = new UsageMeter(NO_USAGE, { prices: { "m-1": { input: 1, output: 1000, cacheRead: 10 } } });
  const used = { input: 1e6, cacheRead: 2e6, cacheWrite: 3e6, output: 4e6 };
  meter.call("a", { model: "m-1-20260101", tokens: used, costUsd: 9 });
  expect(meter.usage).toMatchObject({ costUsd: 1 + 20 + 3 + 4000, costSource: "computed" });
});
