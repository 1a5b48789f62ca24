// Opens the page of a made-up run with a 100 MB transcript in Chromium, from file://.

import { mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { publish } from "../curves/site/publish.js";
import { runPath } from "../harness/run/folder.js";
import { launchChromium } from "../testing/chromium.js";
import { identityOf } from "../testing/made-up-results.js";
import { makeRun } from "../testing/make-run.js";
import { median, report } from "./support/report.js";

const MESSAGES = 50_000;
const SUBMISSIONS = 200;
const OUTPUT = "  12.50  i32.load offset=1024   one line of a made-up profile\n".repeat(62);

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return (performance.now() - began) / 1000;
}

const root = mkdtempSync(join(tmpdir(), "jbench-bench-"));
const browser = await launchChromium();
try {
  const run = makeRun(join(root, "run"), {
    task: identityOf("expf@1"),
    submissions: Array.from({ length: SUBMISSIONS }, (_, i) => ({
      seconds: ((i + 1) * MESSAGES) / SUBMISSIONS,
      score: Math.log(i + 2) / 10,
    })),
    messages: Array.from({ length: MESSAGES }, (_, i) =>
      i % 2 === 0
        ? { seconds: i, kind: "message", text: `Made-up message ${i}.` }
        : { seconds: i, kind: "output", text: OUTPUT },
    ),
  });
  report("Transcript", statSync(runPath(run, "messages")).size / 1e6, "MB", { atLeast: 100 });
  report("Publishing it", await seconds(() => publish([run], join(root, "site"))), "s");

  const address = pathToFileURL(join(root, "site/runs/run.html")).href;
  const page = await browser.newPage();
  page.setDefaultTimeout(0);
  const timeToShow = async (hash: string, selector: string) => {
    const times: number[] = [];
    while (times.length < 3) {
      await page.goto("about:blank");
      times.push(await seconds(() => page.goto(address + hash).then(() => page.waitForSelector(selector))));
    }
    return median(times);
  };
  report("Opening at its start", await timeToShow("", ".entry"), "s", { atMost: 2 });
  const atEnd = await timeToShow(`#t${SUBMISSIONS}`, ".entry[aria-current]");
  report("Opening at its last submission", atEnd, "s", { atMost: 2 });
  await page.fill(".search input", `message ${MESSAGES - 2}.`);
  const search = () => page.keyboard.press("Enter").then(() => page.waitForSelector(".said mark"));
  report("Searching all of it", await seconds(search), "s");
} finally {
  await browser.close();
  rmSync(root, { recursive: true, force: true });
}
