// Certifies every version of every official task, one after another. Arguments go to `jbench task certify`.
import { spawnSync } from "node:child_process";
import { packageFile } from "../base/package.js";
import { officialNames, officialVersions } from "../tasks/machinery/locate.js";

for (const id of officialNames().flatMap((name) =>
  officialVersions(name).map((version) => `${name}@${version}`),
)) {
  const args = [packageFile("dist/cli/main.js"), "task", "certify", id, ...process.argv.slice(2)];
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
