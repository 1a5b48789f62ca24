import { describe, expect, test } from "vitest";
import { textSource } from "../../../compilers/source.js";
import { findChromium } from "../../../testing/chromium.js";
import { folderOfRuns, runWith } from "../../../testing/made-up-results.js";
import { SiteVisit } from "../../../testing/site-visit.js";
import { hasSystemProgram } from "../../../testing/system-program.js";
import { publish } from "../publish.js";

const HOSTILE = "</script><img src=x onerror=alert(1)>\x1b[2J\u202e";
const SUBMISSIONS = 100;

const table = (step) =>
  `const TABLE = "${"0123456789".repeat(300)}${step === 3 ? "X" : "y"}${"a".repeat(3000)}";\n`;
const submissions = Array.from({ length: SUBMISSIONS }, (_, index) => {
  const step = index + 1;
  const score = step === 2 ? 0 : step / 1000 + (step >= 40 ? 0.5 : 0);
  return {
    seconds: 10 * step,
    score,
    verdict: step === 2 ? "screened" : "proven",
    source: textSource("as", `${table(step)}// ${step}\n`),
  };
});
// Enough for several pieces.
const messages = submissions.flatMap(({ seconds }, index) => [
  {
    seconds: seconds - 1,
    kind: "message",
    text: `Before ${index + 1}. ${index % 45 === 5 ? "A Needle (1)." : ""}`,
  },
  {
    seconds: seconds + 1,
    kind: "output",
    text: `After ${index + 1}.\n${HOSTILE}\n${"filler ".repeat(1300)}`,
  },
]);

describe.runIf(hasSystemProgram("chromium", findChromium() !== undefined))("a run's page in Chromium", () => {
  const visit = new SiteVisit((site) =>
    publish(
      [folderOfRuns({ long: runWith([], "made-up", { submissions, messages, endSeconds: 9000 }) })],
      site,
    ),
  );
  const { open, shown, texts } = visit;
  const eventually = (selector) => expect.poll(() => texts(selector), { timeout: 30_000 });
  const isInView = (selector) =>
    visit.page.locator(selector).evaluate((element) => {
      const { x, y, height } = element.getClientRects()[0];
      return element.contains(document.elementFromPoint(x + 1, y + height / 2));
    });

  test("each submission has its gain, the largest is marked, and many points leave the line whole", async () => {
    await open("runs/long.html");
    expect((await texts(".submissions td:last-child")).slice(1, 4)).toEqual([
      "+0.0010",
      "-0.0010",
      "+0.0020",
    ]);
    expect(await texts(".submissions tr:has(.largest) > *")).toEqual([
      "40",
      "6 min 40 s",
      "proven",
      "+0.5400",
      "+0.5010 largest",
    ]);
    const centre = async (selector) => {
      const { x, y, width, height } = await shown(selector).boundingBox();
      return [Math.round(x + width / 2), Math.round(y + height / 2)];
    };
    expect(await centre(".ring circle")).toEqual(await centre(".chart a[href='#s40']"));
    const layers = await shown(".chart svg").evaluate((svg) =>
      [...svg.querySelectorAll("a circle, [stroke-width='2'] path")].map((mark) => mark.tagName),
    );
    expect(layers).toEqual([...Array(SUBMISSIONS - 1).fill("circle"), "path"]);
  });

  test("on a phone, a diff names what it is compared with, and its changed character is in view", async () => {
    await open("runs/long.html#s3", 360);
    expect((await texts(".remark"))[0]).toBe("Compared with submission 1 (proven).");
    expect([await texts("del mark"), await texts("ins mark")]).toEqual([
      ["y", "1"],
      ["X", "3"],
    ]);
    expect(await isInView("ins mark >> nth=0")).toBe(true);
    expect((await texts(".note")).join()).toContain("Screened passed a quick test");
  });

  test("Back restores the submission that was shown, and an address past the last says so", async () => {
    await open("runs/long.html");
    await shown(".submissions a[href='#s5']").click();
    await eventually("#viewer-title").toEqual([expect.stringContaining("Submission 5,")]);
    await visit.page.goBack();
    await eventually("#viewer-title").toEqual([expect.stringContaining("Submission 100,")]);
    await open("runs/long.html#s999");
    await eventually("#viewer-title").toEqual(["There is no submission 999"]);
    expect(await shown("#viewer .code").count()).toBe(0);
  });

  test("arrows move in the list, and the code is a few tabs from it", async () => {
    const { keyboard } = visit.page;
    await open("runs/long.html");
    await shown(".submissions a[href='#s5']").focus();
    for (const key of ["ArrowDown", "Enter"]) await keyboard.press(key);
    await eventually("#viewer-title").toEqual([expect.stringContaining("Submission 6,")]);
    for (let tabs = 0; tabs < 5; tabs++) await keyboard.press("Tab");
    expect(await visit.page.evaluate(() => document.activeElement.className)).toBe("code");
  });

  test("the transcript comes in pieces, whole and in order, and markup and codes stay text", async () => {
    await open("runs/long.html");
    const later = visit.page.getByRole("button", { name: "Show later" });
    for (const pieces of [1, 2]) {
      await expect.poll(() => shown(".pieces > *").count(), { timeout: 30_000 }).toBe(pieces);
      await later.click();
    }
    await later.waitFor({ state: "hidden" });
    const said = await visit.page.locator(".entry:not(.note) .said").allTextContents();
    expect(said.map((text) => /^\w+ \d+/.exec(text)[0])).toEqual(
      submissions.flatMap((_, index) =>
        ["Before", "Submission", "After"].map((word) => `${word} ${index + 1}`),
      ),
    );
    expect(said[2]).toContain("</script><img src=x onerror=alert(1)>\\u{1b}[2J\\u{202e}\n");
    expect(await visit.page.locator("img").count()).toBe(0);
  });

  test("a search finds text in pieces that are not shown", async () => {
    await open("runs/long.html");
    await visit.page.getByLabel("Search the transcript").fill("needle (1");
    await visit.page.keyboard.press("Enter");
    await eventually(".search output").toEqual(["1 of 3"]);
    await visit.page.getByRole("button", { name: "Previous" }).click();
    await eventually(".entry[aria-current] .said").toEqual(["Before 96. A Needle (1)."]);
    await visit.page.locator("#transcript").evaluate((section) => section.scrollIntoView());
    expect(await isInView(".entry[aria-current] mark")).toBe(true);
  });

  test("the curve leads to the transcript, and the transcript back", async () => {
    await open("runs/long.html");
    await shown(".chart a[href='#s100']").click();
    await visit.page.getByRole("link", { name: "In the transcript" }).click();
    await eventually(".entry[aria-current] a").toEqual(["Submission 100"]);
    expect(await isInView(".entry[aria-current] a")).toBe(true);
    await visit.page.getByRole("link", { name: "Submission 99", exact: true }).click();
    await eventually("#viewer-title").toEqual([expect.stringContaining("Submission 99,")]);
    expect(await shown(".chart a[aria-current]").getAttribute("href")).toBe("#s99");
  });
});
