import { spawnSync } from "node:child_process";
import { describe, expect, it } from "vitest";
import { packageFile } from "../../base/package.js";
import { hasBubblewrap } from "../../testing/isolated.js";
import { adviceFor } from "./advice.js";

describe.runIf(hasBubblewrap())("in a container", () => {
  function problemUnder(...flags) {
    const script = `console.log((await import(process.argv[1])).findBubblewrap().problem)`;
    const node = [process.execPath, "--input-type=module", "-e", script];
    const container = "--dev-bind / / --unshare-user --uid 1000 --unshare-pid --proc /proc".split(" ");
    const module = packageFile("dist/agents/sandbox/bubblewrap.js");
    return spawnSync("bwrap", [...container, ...flags, ...node, module], { encoding: "utf8" }).stdout;
  }

  it("that masks /proc, the advice is to unmask it", () => {
    const problem = problemUnder("--ro-bind", "/dev/null", "/proc/version");
    expect(problem).toContain("systempaths=unconfined");
    expect(problem).not.toContain("user namespaces");
  });

  it("that allows no more user namespaces, the advice names the limit", () => {
    expect(problemUnder("--disable-userns")).toContain("user.max_user_namespaces");
  });
});

const UBUNTU = { "/proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1" };
const NO_NAMESPACE =
  "bwrap: No permissions to create new namespace, likely because the kernel does not allow it.";

it.each([
  ["bwrap: setting up uid map: Permission denied", UBUNTU, /AppArmor restricts/],
  ["bwrap: loopback: Failed RTM_NEWADDR: Operation not permitted", UBUNTU, /AppArmor restricts/],
  [NO_NAMESPACE, { ...UBUNTU, "/proc/self/status": "Seccomp:\t2\n" }, /seccomp=unconfined/],
  [NO_NAMESPACE, { "/proc/sys/kernel/unprivileged_userns_clone": "0" }, /unprivileged_userns_clone=1/],
  [
    "bwrap: Failed to make / slave: Permission denied",
    { ...UBUNTU, "/proc/self/attr/current": "docker-default (enforce)" },
    /apparmor=unconfined/,
  ],
  ["bwrap: Unknown option --cap-drop", UBUNTU, /known causes/],
])("the advice for %j follows the kernel's settings", (complaint, settings, advice) => {
  expect(adviceFor(complaint, (path) => settings[path] ?? "")).toMatch(advice);
});
