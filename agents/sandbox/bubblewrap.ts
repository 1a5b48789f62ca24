import { spawnSync } from "node:child_process";
import { realpathSync } from "node:fs";
import type { Sandbox } from "../../harness/agent/sandbox.js";
import { writeHomeFile } from "../home-files.js";
import { findProgram } from "../programs.js";
import { adviceFor } from "./advice.js";
import { prepareHome, userProxyVariables } from "./environment.js";
import { mountArguments } from "./mounts.js";
import { AllowListProxy, addressOf, isLoopback } from "./proxy.js";
import { linkShared } from "./shared-file.js";
import { DATA_DESCRIPTOR, supervise, type Wrapper } from "./supervise.js";

const FIRST_PROXY_PORT = 3128;
/** What root appears as inside, since some CLIs refuse to work unattended as root. */
const ORDINARY_ID = 1000;

function isolation(network: Sandbox["network"]): string[] {
  const asOrdinaryUser = ["--unshare-user", "--uid", `${ORDINARY_ID}`, "--gid", `${ORDINARY_ID}`];
  return [
    "--unshare-all",
    ...(network === "open" ? ["--share-net"] : []),
    ...(process.getuid?.() === 0 ? asOrdinaryUser : []),
    ...["--cap-drop", "ALL", "--die-with-parent", "--new-session"],
    ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"],
  ];
}

/** The path of a bubblewrap that works here, or else why there is none and how to get one. */
export function findBubblewrap(): { path: string } | { problem: string } {
  if (process.platform !== "linux") {
    return { problem: "bubblewrap exists only on Linux. Use a Linux machine, virtual machine or container." };
  }
  const path = findProgram("bwrap");
  if (!path)
    return { problem: "bubblewrap is not installed. Install it (Debian or Ubuntu: apt install bubblewrap)." };
  const trial = ["--ro-bind", "/", "/", ...isolation("restricted"), "/bin/sh", "-c", ":"];
  const { status, stderr, error } = spawnSync(path, trial, { encoding: "utf8", env: {} });
  if (status === 0) return { path };
  const complaint = error?.message ?? stderr.trim();
  return { problem: `bubblewrap does not work here (${complaint}). ${adviceFor(complaint)}` };
}

/** The addresses inside the sandbox at which the proxy answers, and the variables that lead clients there. */
function waysOut(proxy: AllowListProxy, endpoints: URL[]): Pick<Wrapper, "listeners"> & { env: object } {
  const direct = new Map<string, Wrapper["listeners"][number]>();
  for (const url of endpoints.filter((each) => isLoopback(addressOf(each)))) {
    const { host: name, port } = addressOf(url);
    const host = name === "localhost" ? "127.0.0.1" : name;
    direct.set(`${host}:${port}`, { host, port, serve: (socket) => proxy.forward(socket, url) });
  }
  let port = FIRST_PROXY_PORT;
  while (direct.has(`127.0.0.1:${port}`)) port++;
  const url = `http://127.0.0.1:${port}`;
  const local = "localhost,127.0.0.1,::1";
  return {
    listeners: [...direct.values(), { host: "127.0.0.1", port, serve: (socket) => proxy.serve(socket) }],
    env: {
      HTTP_PROXY: url,
      http_proxy: url,
      HTTPS_PROXY: url,
      https_proxy: url,
      NO_PROXY: local,
      no_proxy: local,
    },
  };
}

export function bubblewrap(path: string, network: Sandbox["network"]): Sandbox {
  return {
    kind: "bubblewrap",
    network,
    async start(launch, place, onBlocked) {
      const { shared } = launch;
      const endpoints = launch.endpoints.map((url) => new URL(url));
      const proxy = new AllowListProxy(endpoints, onBlocked);
      const ways =
        network === "open" ? { listeners: [], env: userProxyVariables() } : waysOut(proxy, endpoints);
      const env = { ...prepareHome(place), ...launch.env, ...ways.env };
      const [uid, gid] = process.getuid?.()
        ? [process.getuid(), process.getgid?.()]
        : [ORDINARY_ID, ORDINARY_ID];
      const unlink = shared && !shared.pinned ? linkShared(shared, place.home) : undefined;
      const program = await supervise({ ...launch, env }, place, {
        command: [
          path,
          ...isolation(network),
          ...mountArguments(launch, place),
          ...(shared?.pinned
            ? ["--bind", shared.file, writeHomeFile(realpathSync(place.home), shared.at, "")]
            : []),
          ...["--ro-bind-data", `${DATA_DESCRIPTOR}`, "/etc/passwd"],
          ...["--remount-ro", "/", "--chdir", place.workspace],
        ],
        data: `agent:x:${uid}:${gid}::${place.home}:${findProgram("/bin/bash") ?? "/bin/sh"}\n`,
        listeners: ways.listeners,
      });
      return { ...program, exited: program.exited.finally(() => proxy.close()).finally(unlink) };
    },
  };
}
