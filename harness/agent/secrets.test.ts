import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { temporaryFolder } from "../../testing/cli.js";
import { scrubFolder } from "./scrub.js";
import { maskedChunks, maskSecrets, secretsInEnvironment } from "./secrets.js";

afterEach(() => vi.unstubAllEnvs());

it("masks a stream as it masks the whole, wherever the chunks are cut", async () => {
  const word = (minLength) => fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength: 6 });
  await fc.assert(
    fc.asyncProperty(fc.array(word(1)), fc.array(word(2), { maxLength: 3 }), async (chunks, secrets) => {
      const masked = maskedChunks(Readable.from(chunks.map((chunk) => Buffer.from(chunk))), () => secrets);
      expect(await text(masked)).toBe(maskSecrets(chunks.join(""), secrets));
    }),
    { numRuns: 500 },
  );
  expect(maskSecrets("a key-1 b", ["key-1"])).toBe("a ***** b");
});

it("tells keys from other variables", () => {
  const values = {
    A_KEY: "0123456789abcdefg",
    B_TOKEN: "given-key",
    C_PASSWORD: "function",
    D_KEY_FILE: temporaryFolder(),
  };
  for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
  const found = secretsInEnvironment(["B_TOKEN"]);
  expect(Object.values(values).filter((value) => found.includes(value))).toEqual([
    values.A_KEY,
    values.B_TOKEN,
  ]);
});

it("scrubs a key that straddles two blocks, and follows no link", async () => {
  const [folder, outside] = [temporaryFolder(), join(temporaryFolder(), "own")];
  const padding = "x".repeat(2 ** 20 - 3);
  writeFileSync(join(folder, "log"), `${padding}secret-key!`);
  writeFileSync(outside, "secret-key");
  symlinkSync(outside, join(folder, "link"));
  await scrubFolder(folder, ["secret-key"]);
  expect(readFileSync(join(folder, "log"), "utf8").slice(padding.length - 1)).toBe("x**********!");
  expect(readFileSync(outside, "utf8")).toBe("secret-key");
});
