import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { Cache } from "../base/cache.js";
import { UsageError } from "../base/errors.js";
import { sha256 } from "../base/hash.js";
import { packageFile } from "../base/package.js";
import { Grader } from "../harness/grading/grader.js";
import { TaskFolder } from "../tasks/machinery/folder.js";
import { loadTask } from "../tasks/machinery/load.js";
import { digestOf } from "../tasks/machinery/lock.js";
import { jbench, jbenchJson, temporaryFolder } from "../testing/cli.js";
import { VERIFIER_VERSION } from "../verifiers/verdict.js";

/** No screen tries it, so only a sweep meets it. */
const RARE = 3141593;
const example = join(temporaryFolder(), "example");
beforeAll(async () => expect(await jbench(["task", "new", example])).toMatchObject({ status: 0 }));

function copyOf(original) {
  const folder = join(temporaryFolder(), "task");
  cpSync(original, folder, { recursive: true });
  return folder;
}

function define(folder, fields) {
  const file = join(folder, "task.json");
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file)), ...fields }));
}

/** The example, which reverses the low 16 bits, with other fields and with code at the head of `run`. */
function variant(fields, heads = {}) {
  const folder = copyOf(example);
  define(folder, fields);
  for (const name of ["oracle", "given"]) {
    const file = join(folder, `${name}.ts`);
    const head = `u32 {\n${heads[name] ?? ""}\nx &= 65535;\n`;
    writeFileSync(file, readFileSync(file, "utf8").replace("u32 {\n", head));
  }
  return folder;
}

async function frozen(folder) {
  expect(await jbench(["task", "freeze", folder])).toMatchObject({ status: 0 });
  return folder;
}

const gradeGiven = (folder, options) =>
  jbenchJson(["grade", join(folder, "frozen/given.wasm"), "--task", folder], options);

async function findings(folder) {
  const checked = await jbenchJson(["task", "check", folder]);
  return Object.fromEntries(
    checked.findings.map(({ check, status, detail }) => [check, `${status}: ${detail}`]),
  );
}

describe("an oracle", () => {
  test.each([
    ["store<u32>(70000, x)", "store at address 70000"],
    ["store<u32>(x - 3141593, x, 65533)", "store at address 65533"],
    ["store<u8>(0, load<u8>(70000))", "load at address 70000"],
    ["store<u32>(0, load<u32>(x - 3141593, 65533))", "load at address 65533"],
  ])("that leaves its page in the sweep, with %s, is the task's fault", async (access, fault) => {
    const folder = await frozen(variant({ domainBits: 22 }, { oracle: `if (x === ${RARE}) ${access};` }));
    expect(await gradeGiven(folder)).toMatchObject({
      status: 2,
      error: `The task's oracle fails on input ${RARE} (forbidden ${fault}). Mend oracle.ts.`,
    });
  });

  test("that leaves its page in the screen is not frozen", async () => {
    const folder = variant({ edges: [] }, { oracle: "store<u32>(70000, x);" });
    expect(await jbench(["task", "freeze", folder])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("oracle fails on input 0 (forbidden store at address 70000)"),
    });
  });

  test("that fails in a screening thread is the task's fault there too", async () => {
    const task = loadTask(
      await frozen(variant({ domainBits: 22 }, { oracle: `if (x === ${RARE}) unreachable();` })),
    );
    const grader = new Grader({ threads: 1 });
    const error = await grader
      .screen(task, task.given.module, { remembered: [`${RARE}`] })
      .catch((thrown) => thrown);
    await grader.close();
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toContain(`oracle fails on input ${RARE}`);
  });

  test("cannot answer by how many calls came before", async () => {
    const oracle = "store<u32>(4096, load<u32>(4096) + 1); if (load<u32>(4096) > 10000) return 0;";
    expect(await gradeGiven(await frozen(variant({}, { oracle })))).toMatchObject({
      verdict: "proven",
      score: 0,
    });
  });
});

test("a given with floats, which the symbolic prover cannot follow, is checked and graded by the sweep", async () => {
  const symbolicOrder = [...Array(16).keys()];
  const folder = variant({ symbolicOrder }, { given: "x = u32(Mathf.sqrt(f32(x) * f32(x)) + 0.5);" });
  const { grade } = await findings(folder);
  expect(await gradeGiven(folder)).toMatchObject({ status: 0, verdict: "proven", score: 0 });
  expect(grade).toBe("ok: the given is proven, with a score of exactly 0");
});

describe("a certificate for a given that is wrong on one input", () => {
  const WRONG = { verdict: "wrong", counterexample: { input: `${RARE}` } };
  // Too large a domain for `task check` to sweep.
  const domainBits = 25;
  let original;
  beforeAll(async () => {
    original = await frozen(variant({ domainBits }, { given: `if (x === ${RARE}) return 0;` }));
  });

  /** A copy with a certificate in its folder, and a cache that has or has not recorded it. */
  function certified({ verifierVersion = VERIFIER_VERSION, recorded = false } = {}) {
    const [folder, cache] = [copyOf(original), temporaryFolder()];
    const { given, modules, digest } = loadTask(folder);
    const certificate = {
      givenSha256: sha256(given.module),
      oracleSha256: sha256(modules.oracle),
      verifierVersion,
      inputsChecked: 2 ** domainBits,
      outputsSha256: null,
    };
    new TaskFolder(folder).store("certificate.json", certificate);
    if (recorded) new Cache(cache, "certificates").putJson(digest, certificate);
    return { folder, options: { env: { JBENCH_CACHE: cache } } };
  }

  test("would prove it, if this machine had made it", async () => {
    const { folder, options } = certified({ recorded: true });
    expect(await gradeGiven(folder, options)).toMatchObject({ verdict: "proven" });
  });

  test("counts for nothing if it was written by hand", async () => {
    const { folder, options } = certified();
    expect(await gradeGiven(folder, options)).toMatchObject(WRONG);
    expect((await findings(folder)).oracle).toMatch(/^warning: .*task certify/);
  });

  test("counts for nothing if its verifier is no longer trusted", async () => {
    const { folder, options } = certified({ verifierVersion: 1, recorded: true });
    expect(await gradeGiven(folder, options)).toMatchObject(WRONG);
  });

  test("is revoked once it is refuted, with the proofs that rested on it", async () => {
    const { folder, options } = certified({ recorded: true });
    expect(await gradeGiven(folder, options)).toMatchObject({ verdict: "proven" });
    expect(await jbenchJson(["task", "certify", folder], options)).toMatchObject({
      certified: false,
      status: 1,
    });
    expect(existsSync(join(folder, "certificate.json"))).toBe(false);
    expect(await gradeGiven(folder, options)).toMatchObject(WRONG);
  });
});

describe("an official digest means the official task", () => {
  test("so a copy cannot make the given its plain start", async () => {
    const [folder, workspace] = [copyOf(packageFile("tasks/color-hex/v1")), join(temporaryFolder(), "w")];
    cpSync(join(folder, "given.ts"), join(folder, "plain.ts"));
    const freezing = await jbench(["task", "freeze", folder]);
    await jbench(["init", folder, workspace, "--start", "plain"]);
    const { digest, plainCost } = loadTask("color-hex@1");
    expect(await jbenchJson(["grade", workspace, "--quick"])).toMatchObject({
      taskDigest: digest,
      cost: plainCost,
    });
    expect(freezing.stdout).toContain("the official task is used in its place");
  });

  test("and a name that is a path to the task's own folder does not make it official", () => {
    const parent = temporaryFolder();
    const folder = new TaskFolder(join(parent, "v1"));
    cpSync(example, folder.path, { recursive: true });
    define(folder.path, { name: relative(packageFile("tasks"), parent) });
    const lock = { ...folder.stored("lock.json"), sources: folder.sourceHashes() };
    const digest = digestOf(JSON.parse(folder.text("task.json")), folder.text("spec.md"), lock);
    folder.store("lock.json", { ...lock, digest });
    expect(loadTask(folder.path)).toMatchObject({ digest, official: false });
  });
});

test("a spec whose token can end in the padding, as LEB128's 80 00 does, is told so", async () => {
  const folder = join(temporaryFolder(), "leb128");
  cpSync(packageFile("tasks/machinery/strings/template"), folder, { recursive: true });
  define(folder, { rules: 1, padding: "00" });
  const decoder = `export function run(at: usize, out: usize): i32 {
    const low = load<u8>(at);
    if (low < 0x80) {
      store<u16>(out, low);
      return 1 | (2 << 8);
    }
    if (at + 2 > 800) return -2;
    const high: u32 = load<u8>(at + 1);
    store<u16>(out, (low & 0x7f) | (high << 7));
    return high < 0x80 ? 2 | (2 << 8) : -1;
  }`;
  for (const name of ["oracle", "given", "plain"]) writeFileSync(join(folder, `${name}.ts`), decoder);
  writeFileSync(
    join(folder, "workload.ts"),
    `declare function random(): u32;
    export function draw(_classIndex: i32, at: usize, length: i32): void {
      for (const end = at + length; at < end; at += 2) store<u16>(at, random() & 0x7fff);
    }`,
  );
  const { status, stderr } = await jbench(["task", "freeze", folder]);
  expect([status, stderr]).toEqual([
    2,
    expect.stringMatching(/The padding completes a token.*hex:[89a-f].00/),
  ]);
  expect(stderr).not.toContain("disagree");
});
