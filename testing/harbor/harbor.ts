import { execFile, spawnSync } from "node:child_process";
import { cpSync, existsSync, readdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { findBubblewrap } from "../../agents/sandbox/bubblewrap.js";
import { packageFile } from "../../base/package.js";
import { temporaryFolder } from "../cli.js";
import { hasBubblewrap } from "../isolated.js";
import { hasSystemProgram } from "../system-program.js";

const run = promisify(execFile);
const HARBOR = packageFile("testing/harbor/.venv/bin/harbor");
/** Flags of `unshare`: no network, and the right to become the image's users. */
const APART = ["--net", ...(process.getuid?.() === 0 ? [] : ["--map-auto", "--map-root-user"])];

export function hasHarbor(): boolean {
  return (
    hasSystemProgram("Harbor (testing/harbor/install.sh)", existsSync(HARBOR)) &&
    hasBubblewrap() &&
    hasSystemProgram("unshare, as root or with uidmap", spawnSync("unshare", [...APART, "true"]).status === 0)
  );
}

/** Runs an export's install script where npm's cache is at hand. The result serves every image with that lockfile. */
export async function installLibraries(exportedJbench: string): Promise<string> {
  const folder = temporaryFolder();
  for (const file of ["install.sh", "package.json", "package-lock.json", "dist/cli/main.js"])
    cpSync(join(exportedJbench, file), join(folder, file));
  await run("sh", [join(folder, "install.sh")], {
    env: { ...process.env, npm_config_prefer_offline: "true" },
  });
  return folder;
}

/** A job's entry for an agent that runs a shell script, which finds `files` in $FILES. */
export function scriptedAgent(script: string, files: Record<string, string> = {}): object {
  const folder = temporaryFolder();
  const contents = {
    ...files,
    "package.json": JSON.stringify({ name: "scripted-agent", version: "1.0.0", bin: "agent.sh" }),
    "agent.sh": `#!/bin/sh\nset -eu\nFILES=$(dirname "$(realpath "$0")")\n${script}\n`,
  };
  for (const [name, text] of Object.entries(contents)) writeFileSync(join(folder, name), text);
  spawnSync("chmod", ["-R", "a+rX", folder]);
  return { import_path: "scripted_agent:Scripted", kwargs: { package: folder } };
}

export interface Trial {
  /** As Harbor recorded them. */
  rewards: Record<string, number>;
  /** A file of the trial, such as "verifier/grade.json". */
  read(path: string): string;
}

/** Runs one job of `harbor run`, in a new home and with no telemetry. Gives each agent's trial of the one task in `out`. */
export async function harborRun(
  out: string,
  libraries: string,
  agents: Record<string, object>,
): Promise<Record<string, Trial>> {
  const cwd = temporaryFolder();
  const node = realpathSync(process.execPath);
  const npm = join(realpathSync(join(dirname(node), "npm")), "../..");
  const config = {
    environment: { import_path: "bubblewrap_environment:Bubblewrap", kwargs: { node, npm, libraries } },
    agents: Object.entries(agents).map(([label, agent]) => ({ ...agent, env: { LABEL: label } })),
    n_concurrent_trials: 2,
  };
  writeFileSync(join(cwd, "job.json"), JSON.stringify(config));
  const [bubblewrap] = Object.values(findBubblewrap());
  const env = {
    PATH: `${dirname(bubblewrap)}:/usr/bin:/bin`,
    HOME: cwd,
    TMPDIR: cwd,
    PYTHONPATH: packageFile("testing/harbor"),
    HARBOR_TELEMETRY: "0",
    LITELLM_LOCAL_MODEL_COST_MAP: "True",
  };
  const flags = ["-p", out, "--config", "job.json", "--job-name", "job", "--quiet"];
  await run("unshare", [...APART, HARBOR, "run", ...flags], { cwd, env });

  const job = join(cwd, "jobs/job");
  const folders = readdirSync(job, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  return Object.fromEntries(
    folders.map(({ name }) => {
      const read = (path: string) => readFileSync(join(job, name, path), "utf8");
      const result = JSON.parse(read("result.json"));
      if (result.exception_info) {
        const log = "verifier/test-stdout.txt";
        throw new Error(
          `${result.exception_info.exception_message}\n${existsSync(join(job, name, log)) ? read(log) : ""}`,
        );
      }
      return [result.config.agent.env.LABEL, { rewards: result.verifier_result.rewards, read }];
    }),
  );
}
