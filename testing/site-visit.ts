import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launchChromium } from "./chromium.js";
import { temporaryFolder } from "./cli.js";

/** For a suite: a page in Chromium on the site that `make` writes. Any error, or request elsewhere, fails a test. */
export class SiteVisit {
  readonly site = join(temporaryFolder(), "a site é");
  page!: Page;
  /** Where requests may go. */
  readonly roots = [`${pathToFileURL(this.site)}/`];

  constructor(make: (site: string) => Promise<unknown>) {
    let browser: Browser | undefined;
    const problems: string[] = [];
    beforeAll(async () => {
      await make(this.site);
      browser = await launchChromium();
      this.page = await browser.newPage({ hasTouch: true });
      this.page.setDefaultTimeout(60_000);
      this.page.on("console", (message) => problems.push(message.text()));
      this.page.on("pageerror", (error) => problems.push(error.message));
      this.page.on("requestfailed", (request) => {
        // Leaving a page ends what it was loading.
        if (request.failure()?.errorText !== "net::ERR_ABORTED") problems.push(`failed: ${request.url()}`);
      });
      this.page.on("request", (request) => {
        if (!this.roots.some((root) => request.url().startsWith(root))) problems.push(request.url());
      });
    });
    afterEach(() => expect(problems.splice(0)).toEqual([]));
    afterAll(() => browser?.close());
  }

  open = async (address: string, width = 1280): Promise<void> => {
    await this.page.setViewportSize({ width, height: 800 });
    await this.page.goto(new URL(address, this.roots[0]).href);
    await this.settle();
  };

  settle = async (): Promise<void> => {
    await this.page.waitForLoadState();
    await this.page.evaluate(() => document.fonts.ready);
  };

  shown = (selector: string) => this.page.locator(selector).filter({ visible: true });

  /** Of what is visible, with white space as a reader sees it. */
  texts = async (selector: string): Promise<string[]> =>
    (await this.shown(selector).allTextContents()).map((text) => text.replace(/\s+/g, " ").trim());
}
