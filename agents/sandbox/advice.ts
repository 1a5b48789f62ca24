import { existsSync, readFileSync } from "node:fs";

const OR_NONE = "Where the container is itself the wall, use --sandbox none.";

function readSetting(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8").trim() : "";
}

/**
 * The cause of a failure of bubblewrap, and its fix. bubblewrap's words tell which step failed, and the kernel's
 * settings, which `read` gives, tell what forbade it.
 */
export function adviceFor(complaint: string, read: (path: string) => string = readSetting): string {
  if (/mount(ing)? proc/i.test(complaint)) {
    return (
      "Parts of /proc are masked, as in a container, so the sandbox may not mount its own. Start the container with " +
      `--security-opt systempaths=unconfined (Podman: --security-opt unmask=ALL). ${OR_NONE}`
    );
  }
  const isDenied = /permission|not permitted/i.test(complaint);
  if (/creat\w+ (a )?new namespace/i.test(complaint)) {
    if (read("/proc/sys/kernel/unprivileged_userns_clone") === "0") {
      return "User namespaces are switched off. Run: sudo sysctl kernel.unprivileged_userns_clone=1";
    }
    if (!isDenied || read("/proc/sys/user/max_user_namespaces") === "0") {
      return "No more user namespaces may be made here. Run: sudo sysctl user.max_user_namespaces=15000";
    }
    if (/^Seccomp:\s*2$/m.test(read("/proc/self/status"))) {
      return (
        "A seccomp filter, such as Docker's, forbids user namespaces. Start the container with --security-opt " +
        `seccomp=unconfined, and the same for apparmor and systempaths. ${OR_NONE}`
      );
    }
    return "User namespaces are forbidden here, as in a chroot. Run jbench outside it, or use --sandbox none.";
  }
  // The host's rule shows inside a container too, where it is the container's profile that applies.
  if (isDenied && /^(docker|containers|cri-containerd).*\(enforce\)/.test(read("/proc/self/attr/current"))) {
    return `The container's AppArmor profile forbids mounts. Start it with --security-opt apparmor=unconfined. ${OR_NONE}`;
  }
  if (isDenied && read("/proc/sys/kernel/apparmor_restrict_unprivileged_userns") === "1") {
    return (
      "AppArmor restricts user namespaces, as on Ubuntu from 23.10 on. Give bwrap the profile in docs/sandbox.md, " +
      "or run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"
    );
  }
  return "docs/sandbox.md lists the known causes. To run without it, use --sandbox none.";
}
