import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { TaskFolder } from "../tasks/machinery/folder.js";
import { jbench, temporaryFolder } from "../testing/cli.js";
import { packageWithToyFamily } from "../testing/toy-family.js";

const [root, cwd, cache] = [packageWithToyFamily(), temporaryFolder(), temporaryFolder()];
const cli = (line, folder = cache) => jbench(line.split(" "), { root, cwd, env: { JBENCH_CACHE: folder } });
const json = async (line, folder) => JSON.parse((await cli(`${line} --json`, folder)).stdout);
const read = (path) => readFileSync(join(cwd, path), "utf8");

async function rehearse(seed, model, command) {
  const agents = [{ agent: "command", model, command: `${command}; sleep 60` }];
  const file = {
    protocol: "toys@1",
    seed,
    scripted: true,
    maxTime: 2,
    concurrency: 3,
    sandbox: "none",
    agents,
  };
  writeFileSync(join(cwd, `${model}.json`), JSON.stringify(file));
  expect(await cli(`matrix ${model}.json --out ${model}`)).toMatchObject({ status: 0 });
}

beforeAll(async () => {
  await rehearse("ours", "trimmer", "sed -i '/^x = /d' solution.ts");
  await rehearse("theirs", "idler", "true");
});

test("each repeat is another draw, and each seed has a lane in which a family is one task", async () => {
  const { lanes } = await json("compare trimmer idler");
  expect(
    lanes.map(({ lane, tasks, draws }) => [lane, tasks.length, draws.map(({ tasks }) => tasks[0].task)]),
  ).toEqual(
    ["ours", "theirs"].map((seed) => [
      `scripted, toys@1:${seed}`,
      1,
      [1, 2, 3].map((n) => `toy:small:${seed}-${n}`),
    ]),
  );
  expect((await cli("curve trimmer")).stdout.match(/toy@3[\w:-]*\w|toy@3/g)).toEqual(["toy@3"]);
});

test("a site ranks one seed, which no submitter chooses", async () => {
  expect(await cli("publish trimmer idler --out both")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Name it with --seed. The runs have: ours, theirs."),
  });
  expect((await cli("publish trimmer --seed our --out both")).stderr).toContain(
    "no run of a protocol has the seed our",
  );
  expect(await cli("publish trimmer --from alice=idler --out site")).toMatchObject({ status: 0 });
  const { lanes, uncounted } = JSON.parse(read("site/data/results.json"));
  expect(lanes.map(({ tasks }) => tasks[0].rows.map(({ model }) => model))).toEqual([["trimmer"]]);
  expect(uncounted.map(({ cause }) => cause)).toEqual(Array(3).fill("not drawn from the site's seed"));
  expect(read("site/index.html")).toContain('href="tasks/toy-3--family.html"');
  expect(read("site/tasks/toy-3--family.html").match(/>ours-\d</g)).toEqual([
    ">ours-1<",
    ">ours-2<",
    ">ours-3<",
  ]);
  expect(await json("audit site", temporaryFolder())).toMatchObject({
    reproduced: true,
    checked: { runs: 6 },
  });
});

test("a matrix fails its audit if a run's stored draw was altered", async () => {
  cpSync(join(cwd, "trimmer"), join(cwd, "altered"), { recursive: true });
  const runs = join(cwd, "altered/runs");
  const folder = new TaskFolder(join(runs, readdirSync(runs)[1], "task"));
  folder.write("plain.ts", folder.text("given.ts"));
  folder.store("lock.json", { ...folder.stored("lock.json"), sources: folder.sourceHashes() });
  expect((await json("audit altered")).failures).toEqual([
    expect.stringContaining("drawn again, has another plain.ts"),
  ]);
});
