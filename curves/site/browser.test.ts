import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Page } from "playwright-core";
import { beforeAll, describe, expect, test } from "vitest";
import { textSource } from "../../compilers/source.js";
import { findChromium } from "../../testing/chromium.js";
import { folderOfRuns, identityOf, runWith } from "../../testing/made-up-results.js";
import { SiteVisit } from "../../testing/site-visit.js";
import { hasSystemProgram } from "../../testing/system-program.js";
import { filesUnder } from "../ordinary-files.js";
import { publish } from "./publish.js";

const MARKUP = `"'></script></title></pre></svg><!--<img class=planted src=x onerror=alert(1)>&amp;]]>`;
const TYPES = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };

const source = (line) => textSource("as", `// A made-up source.\n${line}\nconst same = 0;\n`);
const story = [
  { seconds: 60, score: 0.1, source: source("const first = 1;") },
  { seconds: 120, score: 0.9, source: source("const mistake = 2;"), verdict: "wrong" },
  { seconds: 180, score: 0.4, source: source("const second = 3;") },
  { seconds: 240, score: 0.7, source: source("const third = 4;") },
];
const hostile = runWith([], MARKUP, {
  settings: { agent: MARKUP, effort: `\x1b${MARKUP}`, prompt: MARKUP, agentOptions: { command: MARKUP } },
  submissions: [{ seconds: 5, score: 0.05, source: source(MARKUP), toolchain: MARKUP }],
  events: [{ type: "disclosed", kind: "other", detail: MARKUP }],
  transcript: MARKUP,
});

describe.runIf(hasSystemProgram("chromium", findChromium() !== undefined))("a site in Chromium", () => {
  const visit = new SiteVisit(async (site) => {
    const runs = folderOfRuns({
      story: runWith([], "made-up-alpha", { submissions: story, endSeconds: 300 }),
      again: runWith([0.2, 0.5], "made-up-alpha"),
      beta: runWith([0.3], "made-up-beta"),
      other: runWith([0.3], "made-up-beta", { task: identityOf("sinf@1") }),
      hostile,
      invalid: { ...hostile, events: [{ type: "invalid", cause: MARKUP, detail: MARKUP }] },
    });
    await publish([runs], site, { title: `Made-up data ${MARKUP}` });
  });
  const { site, open, settle, shown } = visit;
  let page: Page;
  beforeAll(() => {
    page = visit.page;
  });
  const texts = (selector) => page.locator(selector).allTextContents();

  test("the filter narrows tables and curves, and a legend picks out its curve", async () => {
    await open("index.html");
    const lines = () =>
      page.locator(".grid figure:first-child g[stroke-width='2']:not(.filtered, .faded)").count();
    expect([await shown(".ranking tbody tr").count(), await lines()]).toEqual([3, 3]);
    await page.getByLabel("Filter").fill("BASIC alpha");
    expect(await shown(".ranking tbody tr").allTextContents()).toEqual([
      expect.stringContaining("made-up-alpha"),
    ]);
    expect([await texts("output"), await lines()]).toEqual([["1 of 3 shown"], 1]);
    await page.getByLabel("Filter").fill("");
    await page.locator(".legend li").first().hover();
    expect(await lines()).toBe(1);
  });

  test("under a sub-path, clicks lead from the leaderboard through a curve to a diff", async () => {
    const server = createServer(({ url }, response) => {
      const path = join(site, url.replace("/some/path/", ""));
      if (!url.startsWith("/some/path/") || !existsSync(path)) response.writeHead(404).end();
      else
        response
          .writeHead(200, { "content-type": TYPES[extname(path)] ?? "font/woff2" })
          .end(readFileSync(path));
    });
    await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
    try {
      visit.roots.push(`http://127.0.0.1:${server.address().port}/some/path/`);
      await open(`${visit.roots[1]}index.html`);
      await page.getByRole("link", { name: "expf@1" }).first().click();
      await settle();
      await shown(".chart a[href$='story.html']").click();
      await page.waitForURL(/story/);
      await settle();

      const point = shown(".chart a[href='#s3']");
      await point.hover();
      expect(await shown("#tip").textContent()).toBe(
        "Submission 3: +0.4000 after 3 min 0 s, a gain of +0.3000",
      );
      await point.click();
      await page.getByRole("heading", { name: "Submission 3, after 3 min 0 s proven" }).waitFor();
      expect([await texts("del"), await texts("ins")]).toEqual([["const first = 1;"], ["const second = 3;"]]);
      await page.getByRole("button", { name: "Diff from the one before" }).click();
      expect(await texts("del")).toEqual(["const mistake = 2;"]);
      await page.getByRole("button", { name: "Source" }).click();
      expect(await texts(".line")).toEqual(["// A made-up source.", "const second = 3;", "const same = 0;"]);
    } finally {
      server.close().closeAllConnections();
    }
  });

  test("on a phone, the keyboard alone opens a point, and an address opens a counterexample", async () => {
    await open("runs/story.html", 360);
    for (let tabs = 0; tabs < 20 && !(await shown("#tip").count()); tabs++) await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Submission 1," }).waitFor();
    expect(await page.evaluate(() => document.activeElement.id)).toBe("viewer");
    await open("runs/story.html#s2", 360);
    await page.getByText("On the input 7 it should give 7, and gave 8.").waitFor();
  });

  test("every page fits a phone, keeps markup as text, and has no dead link", async () => {
    const pages = filesUnder(site).filter((file) => file.endsWith(".html"));
    expect(pages).toHaveLength(11);
    for (const file of pages) {
      await open(file, 360);
      const found = await page.evaluate(() => ({
        width: document.documentElement.scrollWidth,
        planted: document.querySelectorAll(".planted, img").length,
        title: document.title,
        links: [...document.querySelectorAll("a[href]:not([href^='blob:'])")].map(
          (a) => new URL(a.getAttribute("href"), location).href,
        ),
      }));
      expect(found, file).toMatchObject({ width: 360, planted: 0, title: expect.stringContaining(MARKUP) });
      expect(
        found.links.filter((link) => !existsSync(fileURLToPath(link))),
        file,
      ).toEqual([]);
    }
    await open("runs/hostile.html");
    await page.locator(".said").first().waitFor();
    for (const selector of ["ins", ".said", "blockquote", ".receipt li:last-child"]) {
      expect(await texts(selector), selector).toContain(MARKUP);
    }
    await open("tasks/expf-1.html");
    expect((await texts(".notice")).join()).toContain("The runs differ in prompt");
    await shown(".chart a[href$='hostile.html']").focus();
    expect(await shown("#tip").textContent()).toContain(MARKUP);
  });

  test("a figure is well-formed SVG in which markup is text", async () => {
    await open("index.html");
    const found = await page.evaluate(
      (svg) => {
        const figure = new DOMParser().parseFromString(svg, "image/svg+xml");
        const foreign = figure.querySelectorAll("parsererror, script, img").length;
        return { foreign, text: figure.documentElement.textContent };
      },
      readFileSync(join(site, "tasks/expf-1.svg"), "utf8"),
    );
    expect(found).toEqual({ foreign: 0, text: expect.stringContaining(MARKUP.slice(0, 40)) });
  });

  test("it follows the reader's light or dark scheme", async () => {
    await open("index.html");
    const colours = async (colorScheme) => {
      await page.emulateMedia({ colorScheme });
      return page.evaluate(() => [
        getComputedStyle(document.body).backgroundColor,
        getComputedStyle(document.querySelector(".swatch path")).stroke,
      ]);
    };
    expect(await colours("dark")).toEqual(["rgb(16, 19, 23)", "rgb(86, 180, 233)"]);
    expect(await colours("light")).toEqual(["rgb(255, 255, 255)", "rgb(0, 114, 178)"]);
  });
});
