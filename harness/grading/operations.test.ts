import { afterAll, expect, test } from "vitest";
import { UsageError } from "../../base/errors.js";
import { familyNames } from "../../tasks/machinery/families/names.js";
import { isTrainingSeed } from "../../tasks/machinery/families/splits.js";
import { jbenchJson, temporaryFolder } from "../../testing/cli.js";
import { colorHexWat } from "../../testing/color-hex-solutions.js";
import { DEAR_COLOR_HEX, ENDLESS_COMPILE } from "../../testing/dear-solutions.js";
import { createPool } from "./grading-pool.js";
import { Sources } from "./sources.js";
import { TimeLimit } from "./time-limit.js";

const cache = temporaryFolder();
const pool = await createPool({ cache, threads: 2 });
afterAll(() => pool.close());
const small = { task: "color-hex", language: "wat", source: colorHexWat() };

test("the splits share no draw, cover all families, and can be read in stretches", async () => {
  const [{ draws: train }, { draws: held }] = await Promise.all(
    ["train", "test"].map((split) => pool.draws({ split, count: 500 })),
  );
  expect(new Set([...train, ...held]).size).toBe(1000);
  expect(new Set(train.map((name) => name.split("@")[0]))).toEqual(new Set(familyNames()));
  const trained = (names) => names.filter((name) => isTrainingSeed(name.split(":")[2])).length;
  expect([trained(train), trained(held)]).toEqual([500, 0]);
  expect((await jbenchJson(["draws", "--first", "7", "--count", "3"])).draws).toEqual(train.slice(7, 10));
  expect((await pool.draws({ family: "texture-decode@1", size: "large", split: "test" })).draws).toEqual([
    "texture-decode@1:large:test-0",
  ]);
  for (const request of [
    { family: "nothing" },
    { family: "texture-decode@99" },
    { count: -1 },
    { split: "dev" },
  ])
    await expect(pool.draws(request)).rejects.toBeInstanceOf(UsageError);
});

test("a prompt's source can be named, profiled and tried, and handing it back gains nothing", async () => {
  const { sourceId: base, startScore, source } = await pool.prompt({ task: "color-hex", language: "wat" });
  const named = { task: "color-hex", base };
  expect(await pool.grade({ ...named, startScore })).toMatchObject({ verdict: "proven", gain: 0, reward: 1 });
  expect(await jbenchJson(["prompt", "color-hex", "--lang", "wat"])).toMatchObject({
    source,
    sourceId: base,
  });

  const profile = await pool.profile(named);
  expect(profile).toMatchObject({ score: 0, feedback: expect.stringContaining("By line") });
  expect(profile.lines.some(({ line }) => line > 0)).toBe(true);
  expect(await pool.try({ ...named, input: "255" })).toMatchObject({
    right: true,
    feedback: expect.stringContaining("#0000ff"),
  });
  await expect(pool.try({ ...named, input: "blue" })).rejects.toBeInstanceOf(UsageError);
  for (const op of ["profile", "try"])
    expect(await pool[op]({ ...small, source: "(module", input: "1" })).toMatchObject({
      verdict: "rejected",
    });
});

test("an edit grades as the edited text would, and one that is not clear is refused", async () => {
  const { sourceId: base, score } = await pool.grade({ ...small, quick: true });
  const edit = { old: "(memory 1)", new: "(memory 1) (; $& ;)" };
  const edited = await pool.grade({ task: "color-hex", base, edit, startScore: -1 });
  const whole = await pool.grade({ ...small, source: small.source.split(edit.old).join(edit.new) });
  expect(edited).toEqual({ ...whole, gain: score + 1 });
  expect(edited.sourceId).not.toBe(base);
  for (const [change, message] of [
    [{ edit: { old: "no such text", new: "" } }, "is not in"],
    [{ edit: { old: "(", new: "" } }, "more than once"],
    [{ base: "unknown" }, "whole"],
    [{ source: "" }, "either"],
  ])
    await expect(pool.grade({ task: "color-hex", base, ...change })).rejects.toThrow(message);
});

test("memory keeps only the latest sources, and the cache keeps them for another server", () => {
  const [forgetful, cached] = [new Sources(null), new Sources(cache)];
  const ids = Array.from({ length: 300 }, (_, n) => forgetful.remember(forgetful.of({ source: `${n}` })));
  expect(() => forgetful.of({ base: ids[0] })).toThrow("forgotten");
  expect(String(forgetful.of({ base: ids[299] }).bytes)).toBe("299");
  const base = cached.remember(cached.of({ source: "int", language: "c" }));
  expect(new Sources(cache).of({ base })).toMatchObject({ language: "c", bytes: Buffer.from("int") });
});

test("a time limit makes a long proof or profile undecided, with no reward", async () => {
  const { source } = await pool.prompt({ task: "sinf", language: "wat" });
  const timedOut = { verdict: "undecided", timedOut: true, feedback: expect.stringContaining("0.5 s") };
  expect(await pool.grade({ task: "sinf", language: "wat", source, timeLimit: 0.5 })).toMatchObject({
    ...timedOut,
    reward: 0,
    gain: 0,
  });
  expect(await pool.profile({ ...small, source: DEAR_COLOR_HEX, timeLimit: 0.5 })).toMatchObject(timedOut);
});

test("a time limit does not run while its request waits", async () => {
  const limit = new TimeLimit(0.02);
  await limit.during(async () => {});
  await new Promise((resolve) => setTimeout(resolve, 40));
  expect(limit.signal.aborted).toBe(false);
  await limit.during(() => new Promise((resolve) => limit.signal.addEventListener("abort", resolve)));
});

test("a grade passes an endless compile and a dear screen that came before it", async () => {
  const stop = new AbortController();
  const hostile = [{ language: "as", source: ENDLESS_COMPILE }, { source: DEAR_COLOR_HEX }].map((change) =>
    pool.grade({ ...small, ...change, signal: stop.signal }),
  );
  const first = await Promise.race([
    ...hostile,
    pool.grade({ ...small, source: colorHexWat({ serial: 7 }) }),
  ]);
  expect(first.verdict).toBe("proven");
  stop.abort(new Error("enough"));
  for (const request of hostile) await expect(request).rejects.toThrow("enough");
});
