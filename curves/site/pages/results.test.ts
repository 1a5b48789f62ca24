import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findChromium } from "../../../testing/chromium.js";
import { folderOfRuns, identityOf, runWith } from "../../../testing/made-up-results.js";
import { SiteVisit } from "../../../testing/site-visit.js";
import { hasSystemProgram } from "../../../testing/system-program.js";
import { publish } from "../publish.js";

const [LONG_1, LONG_2] = ["01", "02"].map(
  (end) => `made-up-organisation/a-model-with-a-very-long-name-2026-${end}`,
);

/** Its one gain comes with its last call. */
const paid = (score, model, task, seconds = 60) =>
  runWith([], model, {
    task: identityOf(task),
    submissions: [{ seconds, score, tokens: 120_000, costUsd: model === "alpha" ? 3 : 1.5 }],
    endSeconds: 120,
  });

// On sinf the order is another than overall. The means differ from the medians.
const SCORES = {
  alpha: { "expf@1": [2, 2.01, 2.08], "sinf@1": [0.5, 0.5, 0.5] },
  [LONG_1]: { "expf@1": [0.5, 0.502, 0.504], "sinf@1": [1, 1, 1] },
  [LONG_2]: { "expf@1": [0.5, 0.5, 0.5], "sinf@1": [0.9, 1, 1.1] },
};

describe.runIf(hasSystemProgram("chromium", findChromium() !== undefined))("results in Chromium", () => {
  const visit = new SiteVisit(async (site) => {
    const runs = Object.entries(SCORES)
      .flatMap(([model, tasks]) =>
        Object.entries(tasks).flatMap(([task, scores]) => scores.map((score) => paid(score, model, task))),
      )
      .map((run, index) => [`run-${index + 1}`, run]);
    const events = [{ type: "invalid", cause: "dead-stream", detail: "Made up." }];
    const own = folderOfRuns({
      ...Object.fromEntries(runs),
      lone: { ...paid(9, "alpha", "int-print@1"), events },
      void: { ...paid(9, "alpha", "expf@1"), events },
    });
    const cut = { ...paid(0.1, "alpha", "expf@1", 5), endSeconds: 7, endReason: "max-cost" };
    await publish([own], site, { title: "Kept", names: { alpha: "Alpha" } });
    await publish([site], site, { at: [14_400], from: [["Alice", folderOfRuns({ cut })]] });
  });
  const { open, shown, texts } = visit;
  const cells = async (row) => texts(`.ranking tbody tr:nth-child(${row}) > *`);

  test("one sentence and the mean curve open the site, whose title is kept, and invalid runs move nothing", async () => {
    await open("index.html");
    expect(await texts("h1, .lead")).toEqual([
      "Kept",
      expect.stringMatching(
        /^Over 2 tasks, Alpha \(from the publisher\) leads .*-01 .* by 0.514, .* beyond chance.$/,
      ),
    ]);
    expect((await shown(".views .chart").boundingBox()).y).toBeLessThan(400);
    expect(await shown(".views [class*='-band'] path").count()).toBe(3);
    expect(await texts(".views .legend b")).toEqual(["+1.265", "+0.751", "+0.750"]);
    expect((await cells(1)).slice(2, 6)).toEqual([expect.stringMatching(/^\+1.265 ±/), "", "120K", "$3.00"]);
    expect((await texts(".note")).join()).toContain('"Below #1" means');
  });

  test("a task's best score is a valid run's, and each cost has its unit", async () => {
    await open("tasks/expf-1.html");
    expect((await texts(".tiles dd")).slice(0, 2)).toEqual([
      "+2.080 4.23×",
      expect.stringContaining("weighted instructions a call"),
    ]);
    const heads = await texts("thead th");
    expect(heads).toEqual(expect.arrayContaining(["Instructions", "Dollars"]));
    expect(heads).not.toContain("Cost");
  });

  test("a stranger's run has its own row, and one that a limit ended is cut short", async () => {
    await open("tasks/expf-1.html");
    expect((await cells(1))[2]).toMatch(/^\+2.030/);
    const row = await cells(4);
    expect([row[1], row.at(-3), row.at(-1)]).toEqual([
      expect.stringMatching(/from Alice$/),
      "cut short",
      "cut short",
    ]);
    await open("runs/cut.html");
    expect(await texts(".tiles dd")).toContain("cut short by its cost limit");
  });

  test("a model has one colour on every page and in every download, and its whole name", async () => {
    const colours = new Set();
    for (const address of ["index.html", "tasks/sinf-1.html", "runs/run-4.html"]) {
      await open(address, 360);
      const lines = shown(".chart svg").locator("g.c0[stroke-width='2']");
      for (const colour of await lines.evaluateAll((all) =>
        all.map((line) => getComputedStyle(line).stroke),
      )) {
        colours.add(`${address} ${colour}`);
      }
      const isCut = (names) => names.some((name) => name.scrollWidth > name.clientWidth);
      expect(await shown(".who, .legend span").evaluateAll(isCut)).toBe(false);
    }
    expect([...colours].map((entry) => entry.replace(/\S+ /, ""))).toEqual(Array(3).fill("rgb(0, 114, 178)"));
    for (const file of ["assets/figures/mean.svg", "tasks/sinf-1.svg"]) {
      expect(readFileSync(join(visit.site, file), "utf8")).toMatch(
        /h28" stroke="#0072b2"(?:(?!h28).)*Alpha/s,
      );
    }
  });

  test("each view has its ticks, its last gain, and its figure and data", async () => {
    await open("index.html");
    await visit.page.getByText("By tokens").click();
    expect(await texts(".views .chart text")).toEqual(expect.arrayContaining(["100K", "200K"]));
    const [chart, line] = await Promise.all(
      [".views .chart svg", ".views g.c0[stroke-width='2']"].map((part) => shown(part).boundingBox()),
    );
    expect(line.height).toBeGreaterThan(chart.height / 2);
    await visit.page.getByText("Score against dollars").click();
    expect(await shown(".views .chart circle").count()).toBe(3);
    expect(await texts(".views .downloads a")).toEqual(["SVG", "PNG", "CSV"]);
    const [, png, csv] = await shown(".views .downloads a").evaluateAll((all) =>
      all.map((link) => link.href),
    );
    expect(readFileSync(new URL(png)).toString("latin1", 1, 4)).toBe("PNG");
    expect(readFileSync(new URL(csv), "utf8")).toMatch(/costUsd,mean,low,high.*\r\n.*,Alpha .*,6,3,1.265/);
  });

  test("the table of models and tasks can be taken away", async () => {
    await open("index.html");
    const links = await shown(".by-task + .caption a").evaluateAll((all) => all.map((link) => link.href));
    expect(links.map((link) => readFileSync(new URL(link), "utf8"))).toEqual(
      Array(3).fill(expect.stringMatching(/Alpha .*1\.265.*2\.0[23].*0\.5/)),
    );
  });

  test("a reader picks models, is told how they compare, and keeps them on a task's page", async () => {
    await open("index.html");
    for (const name of [LONG_1, LONG_2]) await shown(".views .legend").getByLabel(name).check();
    expect(await shown(".views .chart svg").locator("g[stroke-width='2']:not(.filtered)").count()).toBe(2);
    expect(await texts(".gaps p")).toEqual([
      expect.stringMatching(/-01 .* leads .*-02 .* could be chance.$/),
    ]);
    await visit.page.getByRole("link", { name: "sinf@1" }).first().click();
    await visit.page.waitForURL(/sinf/);
    await expect.poll(() => texts(".ranking .who b")).toEqual([LONG_1, LONG_2]);
    await visit.page.getByRole("button", { name: "Show all" }).click();
    expect(await texts(".ranking .who b")).toHaveLength(3);
  });

  test("on a phone, a tap opens the nearest run, among equal scores too, or on its line", async () => {
    const { page } = visit;
    const tapped = async (find, dy = 0) => {
      await open("tasks/expf-1.html", 360);
      await shown(".chart").scrollIntoViewIfNeeded();
      const { x, y, width, height } = await find().boundingBox();
      await page.touchscreen.tap(x + width / 2, y + height / 2 + dy);
      await page.waitForURL(/runs\//);
      return /runs\/(.*).html/.exec(page.url())[1];
    };
    for (const run of ["run-1", "run-2", "run-7", "run-8", "run-13", "run-15"]) {
      expect(await tapped(() => shown(`.chart a[href$='/${run}.html']`))).toBe(run);
    }
    // Nothing is drawn where this lands.
    expect(await tapped(() => shown(".chart a[href$='/run-3.html']"), -14)).toBe("run-3");
  });

  test("runs are in the order of their numbers, under the commands and the archive for an audit", async () => {
    await open("data.html");
    expect((await texts("tbody th")).slice(2, 13)).toEqual(
      Array.from({ length: 11 }, (_, i) => `run-${i + 1}`),
    );
    expect(await texts("pre")).toEqual([
      expect.stringContaining("npm install -g"),
      "tar xzf jbench-site.tar.gz",
      "jbench audit jbench-site",
    ]);
    expect(await shown("a[download][href='jbench-site.tar.gz']").count()).toBe(1);
  });
});
