import fc from "fast-check";
import { expect, test } from "vitest";
import { officialTasks } from "../../tasks/machinery/load.js";
import { changedPart, keyFinder } from "./keys.js";

const findKeys = keyFinder([]);
const BODY = "Made0Up".repeat(6);

test.each([
  `sk-proj-${BODY}`,
  `"text":"line\\nsk-${BODY}"`,
  `AIza${BODY}`,
  `ghp_${BODY}`,
  `AKIA${"MADEUP00".repeat(2)}`,
  `eyJ${BODY}.eyJ${BODY}.x`,
  `Authorization: Bearer ${BODY}`,
  `https://user:${BODY}@example.invalid`,
  `SOME_API_KEY=${BODY}`,
  `{\\"api_key\\": \\"${BODY}\\"}`,
  ["-----BEGIN RSA", "PRIVATE KEY-----"].join(" "),
])("%s looks like a key", (text) => {
  expect(findKeys(Buffer.from(text))).toHaveLength(1);
});

test("ordinary text, masked keys and the givens do not", () => {
  const texts = [
    "task-with-a-very-long-name-indeed",
    "mask-0123456789012345678901",
    `API_KEY=${"*".repeat(40)}`,
  ];
  const givens = officialTasks().flatMap(({ given }) => [given.source.bytes, given.module]);
  expect([...texts, ...givens].flatMap((content) => findKeys(Buffer.from(content)))).toEqual([]);
});

test("searching only what changed misses no key, even one completed by a single byte", () => {
  const size = fc.nat(5000);
  fc.assert(
    fc.property(
      size,
      size,
      fc.nat(22),
      fc.constantFrom("", " ", " ".repeat(3000)),
      (before, after, at, gap) => {
        const key = `sk-${BODY}`.slice(0, 23);
        const around = (middle) => Buffer.from(" ".repeat(before) + middle + " ".repeat(after));
        const searched = around(key.slice(0, at) + gap + key.slice(at + 1));
        expect(findKeys(searched)).toEqual([]);
        expect(findKeys(changedPart(searched, around(key)))).toHaveLength(1);
      },
    ),
    { numRuns: 3000 },
  );
});
