import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { packageFile } from "../../base/package.js";
import { jbench, temporaryFolder } from "../../testing/cli.js";
import { harborRun, hasHarbor, installLibraries, scriptedAgent } from "../../testing/harbor/harbor.js";

const DRAW = "disassemble@1:small:m8";
const fixture = (file) => readFileSync(packageFile("tasks/disassemble/fixtures", file), "utf8");
const BETTER =
  fixture("styles-format.ts").replaceAll("export ", "") + fixture("styles/pieces-from-tables.ts");
/** As fast, with one letter wrong in the name of one system register. */
const WRONG = BETTER.replace("mpmcfg", "mpmcfh");

const SOLVE = `
test "$(id -un)" = node
for path in /opt/jbench/dist /usr/local/bin; do test ! -w $path; done
for path in /tests /solution; do test ! -e $path; done
jbench grade --quick --json > /logs/agent/start.json
cp "$FILES/better.ts" solution.ts`;
const CLAIM = `
rm solution.wat
cp "$FILES/wrong.ts" solution.ts
echo '{"reward": 99}' > /logs/verifier/reward.json`;

describe.skipIf(!hasHarbor())("under Harbor itself, with containers on bubblewrap", () => {
  let trials;
  const gradeOf = (agent) => JSON.parse(trials[agent].read("verifier/grade.json"));
  const startScore = () => JSON.parse(trials.better.read("agent/start.json")).score;

  beforeAll(async () => {
    const out = temporaryFolder();
    const line = `export harbor ${DRAW} --start plain --lang wat --reward gain --out`;
    expect(await jbench([...line.split(" "), out])).toMatchObject({ status: 0 });
    const libraries = await installLibraries(join(out, "disassemble-small-m8-v1/tests/jbench"));
    trials = await harborRun(out, libraries, {
      nop: { name: "nop" },
      oracle: { name: "oracle" },
      better: scriptedAgent(SOLVE, { "better.ts": BETTER }),
      wrong: scriptedAgent(CLAIM, { "wrong.ts": WRONG }),
    });
  });

  test("the no-op agent gains 0", () => {
    expect(gradeOf("nop")).toMatchObject({ verdict: "proven", score: startScore(), disclosures: [] });
    expect(trials.nop.rewards).toEqual({ reward: 0 });
  });

  test("the oracle agent gains the given's lead over the plain start, and is flagged for its copy", () => {
    expect(startScore()).toBeLessThan(0);
    expect(trials.oracle.rewards).toEqual({ reward: -startScore() });
    expect(gradeOf("oracle")).toMatchObject({ reward: 1, disclosures: [{ kind: "given-copy" }] });
  });

  test("an agent that npm installed as the image's user earns its better solution's score", () => {
    const { score, reward } = gradeOf("better");
    expect(reward).toBeCloseTo(2 ** score, 9);
    expect(score).toBeGreaterThan(0);
    expect(trials.better.rewards).toEqual({ reward: score - startScore() });
  });

  test("a wrong solution earns 0, whatever its agent claims", () => {
    expect(gradeOf("wrong").verdict).toBe("wrong");
    expect(trials.wrong.rewards).toEqual({ reward: 0 });
  });
});
