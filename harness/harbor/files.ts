import { manifest } from "../../base/package.js";
import type { Source } from "../../compilers/source.js";
import type { Task } from "../../tasks/machinery/task.js";
import { fileNameOf, givenOf } from "../../tasks/machinery/task.js";
import type { Start } from "../workspace/workspace.js";

export const CPUS = 2;
/** For a submission that is slower to prove than the start, on a machine that is slower than this one. */
const PROOF_MARGIN = 20;
const LEAST_PROOF_SECONDS = 600;
/** For compiling, screening and, in a shared environment, installing. */
const SET_UP_SECONDS = 600;
const WORKSPACE = "/app";

/** npm's global folder in the agent's image. */
const NPM_GLOBAL = "/opt/npm";

export const REWARDS = ["reward", "gain"] as const;

export interface HarborSettings {
  reward: (typeof REWARDS)[number];
  /** What proving the starting solution took when the task was exported. */
  proofCpuSeconds: number;
  start: Start;
  /** The starting solution. */
  source: Source;
  /** TASK.md */
  page: string;
  agentSeconds?: number;
}

export function proofDeadline(proofCpuSeconds: number): number {
  return Math.max(LEAST_PROOF_SECONDS, Math.ceil((PROOF_MARGIN * proofCpuSeconds) / CPUS));
}

/** A JSON string is also a TOML string. */
const quoted = JSON.stringify;

function taskToml(task: Task, { proofCpuSeconds, agentSeconds, reward, start }: HarborSettings): string {
  return `schema_version = "1.4"
artifacts = [${quoted(WORKSPACE)}]

[task]
name = ${quoted(`jbench/${fileNameOf(task)}-v${task.version}`)}
description = ${quoted(`Make it faster, and keep it right on every input: ${task.goal}`)}
keywords = ["optimization", "webassembly"]

[metadata]
jbench_version = ${quoted(manifest.version)}
task_digest = ${quoted(task.digest)}
given_cost = ${task.givenCost}
start = ${quoted(start)}
reward = ${quoted(reward)}
measured_proof_cpu_seconds = ${proofCpuSeconds.toFixed(1)}

[agent]
user = "node"
${agentSeconds === undefined ? "" : `timeout_sec = ${agentSeconds}\n`}
[verifier]
environment_mode = "separate"
user = "root"
timeout_sec = ${proofDeadline(proofCpuSeconds) + SET_UP_SECONDS}

[environment]
build_timeout_sec = 1800
cpus = ${CPUS}
memory_mb = 4096
workdir = ${quoted(WORKSPACE)}
`;
}

const IMAGE = `FROM node:20-bookworm-slim
RUN apt-get update \\
 && apt-get install -y --no-install-recommends ca-certificates clang-19 lld-19 \\
 && rm -rf /var/lib/apt/lists/*`;

/**
 * Harbor's installers run as the agent. Some use the image's npm, and need a global folder that they can write. The
 * others bring nvm, which refuses a prefix in the environment or in ~/.npmrc, but does not read this file. The folder
 * is last on the PATH, so that the agent cannot replace a program that Harbor runs as root.
 */
const FOR_INSTALLERS = `RUN install -d -o node -g node ${NPM_GLOBAL} \\
 && mkdir -p /usr/local/etc && echo prefix=${NPM_GLOBAL} > /usr/local/etc/npmrc
ENV PATH=$PATH:${NPM_GLOBAL}/bin`;

const INSTALL = `#!/bin/sh
# Installs the libraries of the copy of jbench that this script lies in.
set -eu
cd "$(dirname "$0")"
# An image keeps the modes of the exported files, and the agent is not their owner.
chmod -R a+rX .
npm ci --omit=dev --ignore-scripts --no-audit --no-fund
chmod +x dist/cli/main.js
`;

/** The files of a Harbor task, by path, but for the copies of jbench, the task and the workspace. */
export function harborFiles(task: Task, settings: HarborSettings): Record<string, string | Uint8Array> {
  const deadline = proofDeadline(settings.proofCpuSeconds);
  const given = `solution.${givenOf(task).source.name.split(".").at(-1)}`;
  const startFile = `tests/start/${settings.source.name}`;
  const paysGain = settings.reward === "gain";
  return {
    "task.toml": taskToml(task, settings),
    "instruction.md": `Work in ${WORKSPACE}, where \`jbench\` is on the PATH. When you stop, the best \`solution.*\` there is proven and
scored, so leave your best proven version in place. What follows is also in ${WORKSPACE}/TASK.md.

${settings.page}`,
    "environment/Dockerfile": `${IMAGE}
COPY jbench /opt/jbench
RUN sh /opt/jbench/install.sh && ln -s /opt/jbench/dist/cli/main.js /usr/local/bin/jbench
${FOR_INSTALLERS}
COPY --chown=node:node workspace ${WORKSPACE}
WORKDIR ${WORKSPACE}
`,
    "environment/jbench/install.sh": INSTALL,
    "tests/Dockerfile": `${IMAGE}
COPY . /tests
RUN sh /tests/jbench/install.sh && chmod +x /tests/test.sh
WORKDIR ${WORKSPACE}
`,
    "tests/jbench/install.sh": INSTALL,
    "tests/test.sh": `#!/bin/sh
# Proves the submission with this folder's own copy of jbench and of the task, and writes the reward.
set -eu
rm -f /logs/verifier/reward.txt /logs/verifier/reward.json
# A harness that runs this in the agent's environment has not built the Dockerfile beside it.
[ -d /tests/jbench/node_modules ] || sh /tests/jbench/install.sh
cd /tests
exec node /tests/jbench/dist/harness/harbor/verify-main.js /tests/task ${WORKSPACE} /logs/verifier ${deadline} ${settings.start}${paysGain ? ` /${startFile}` : ""}
`,
    ...(paysGain && { [startFile]: settings.source.bytes }),
    "solution/solve.sh": `#!/bin/sh
# Hands in the given, whose score is 0.
set -eu
cp "$(dirname "$0")/${given}" ${WORKSPACE}/${given}
`,
    [`solution/${given}`]: givenOf(task).source.bytes,
  };
}
