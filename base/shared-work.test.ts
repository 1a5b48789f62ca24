import { expect, test, vi } from "vitest";
import { SharedWork } from "./shared-work.js";

function pending() {
  const job = { all: undefined, finish: undefined };
  const work = vi.fn(
    (all) =>
      new Promise((resolve, reject) => {
        Object.assign(job, { all, finish: resolve });
        all.signal.addEventListener("abort", () => reject(all.signal.reason));
      }),
  );
  return { job, work, shared: new SharedWork() };
}

test("one job serves all who wait, and goes on when one of them leaves", async () => {
  const { job, work, shared } = pending();
  const [leaving, heardByLeaver, heard] = [new AbortController(), vi.fn(), vi.fn()];
  const first = shared.join("a", { signal: leaving.signal, onProgress: heardByLeaver }, work);
  const second = shared.join("a", { onProgress: heard }, work);
  leaving.abort(new Error("left"));
  await expect(first).rejects.toThrow("left");
  job.all.onProgress(1);
  job.finish("done");
  expect(await second).toBe("done");
  expect([work.mock.calls.length, heardByLeaver.mock.calls, heard.mock.calls]).toEqual([1, [], [[1]]]);
});

test("the last to leave stops the job, and whoever comes next starts another", async () => {
  const { job, work, shared } = pending();
  const leaving = new AbortController();
  const first = shared.join("a", { signal: leaving.signal }, work);
  leaving.abort(new Error("left"));
  const second = shared.join("a", {}, work);
  await expect(first).rejects.toThrow("left");
  job.finish("done");
  expect([await second, work.mock.calls.length]).toEqual(["done", 2]);
});
