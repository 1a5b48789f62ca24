// A made-up family, small enough to draw and certify in a moment. `packageWithToyFamily` installs it as `toy`.
import { appendFileSync, cpSync, mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { packageFile } from "../base/package.js";
import type { Family } from "../tasks/machinery/families/family.js";
import { temporaryFolder } from "./cli.js";

const BITS = { small: 8, medium: 12, large: 16 };

const run = (body: string) => `export function run(x: u32): u32 {\n${body}\n}\n`;

function version(number: number, { wrongOn = -1 } = {}): Family {
  return {
    version: number,
    kind: "number",
    goal: "Multiply by a constant, and flip some bits.",
    members: [],
    draw(size, random) {
      const [factor, mask] = [3 + (random() % 200), random()];
      const slip = wrongOn < 0 ? "" : ` ^ u32(x == ${wrongOn})`;
      return {
        definition: {
          rules: 1,
          goal: `Multiply by ${factor}, and flip some bits.`,
          ...{ kind: "number", input: "u32", output: "u32", argument: "x" },
          domainBits: wrongOn < 0 ? BITS[size] : 24,
          classes: [{ name: "uniform", share: 1 }],
        },
        files: {
          "spec.md": `Return (x × ${factor}) xor ${mask}.\n`,
          "oracle.ts": run(
            `let sum: u32 = 0; for (let n = 0; n < ${factor}; n++) sum += x; return sum ^ ${mask};`,
          ),
          "given.ts": `const SAME = memory.data(256);
export function buildTables(): void { for (let n = 0; n < 256; n++) store<u8>(SAME + n, n); }
${run(`x = (x & ~255) | load<u8>(SAME + (x & 255));\nreturn (x * ${factor}) ^ ${mask}${slip};`)}`,
          "plain.ts": run(
            `let sum: u32 = 0; for (let n = 0; n < 8; n++) sum += (x << n) * ((${factor} >> n) & 1); return sum ^ ${mask};`,
          ),
          "workload.ts": `declare function random(): u32;\nexport function draw(_: i32): u32 { return random() % 256; }\n`,
        },
      };
    },
  };
}

export const family = version(3);
/** The given of version 1 is wrong on one input, which no screen tries. */
export const earlier = [version(1, { wrongOn: 0x1_2345 }), version(2)];

/** A solution that beats a draw's given, made from that given's text. */
export function improved(given: string): string {
  return run(/return .*;/.exec(given)?.[0] as string);
}

/** The root of a copy of the built package, with the warm-up task this family, and `toys@1`, a protocol of its draws. */
export function packageWithToyFamily(): string {
  const root = join(temporaryFolder(), "jbench");
  for (const part of ["package.json", "dist", "assets", "tasks/color-hex/v1"])
    cpSync(packageFile(part), join(root, part), {
      recursive: true,
      filter: (path) => !path.endsWith(".d.ts"),
    });
  symlinkSync(realpathSync(packageFile("node_modules")), join(root, "node_modules"));
  mkdirSync(join(root, "dist/tasks/toy"));
  writeFileSync(join(root, "dist/tasks/toy/family.js"), 'export * from "../../testing/toy-family.js";\n');
  const protocol = { name: "toys@1", draws: { families: ["toy@3"], size: "small" }, repeats: 3 };
  appendFileSync(
    join(root, "dist/tasks/machinery/protocols.js"),
    `PROTOCOLS.push({ ...SUITE_2, ...${JSON.stringify(protocol)} });\n`,
  );
  return root;
}
