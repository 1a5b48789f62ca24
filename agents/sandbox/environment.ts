import { delimiter, dirname } from "node:path";
import { packageFile } from "../../base/package.js";
import { findRustc } from "../../compilers/rust/find-rustc.js";
import { ifInstalled } from "../../compilers/system/find-program.js";
import { agentCacheIn, type Place } from "../../harness/agent/sandbox.js";
import { writeHomeFile } from "../home-files.js";
import { searchPath, shellQuote, variables } from "../programs.js";

/** Variables that name the certificates to trust. */
export const CERTIFICATE_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR"];

/** The user's own proxy, for an agent whose network is open. */
export function userProxyVariables(): Record<string, string> {
  const names = ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"];
  return variables(names.flatMap((name) => [name, name.toLowerCase()]));
}

/** Puts `jbench` and `node` into the agent's home, and gives the variables that every agent starts from. */
export function prepareHome({ home, workspace }: Place): Record<string, string> {
  const script = (name: string, ...command: string[]) =>
    writeHomeFile(
      home,
      `.jbench/bin/${name}`,
      `#!/bin/sh\nexec ${command.map(shellQuote).join(" ")} "$@"\n`,
      0o700,
    );
  script("node", process.execPath);
  const bin = dirname(script("jbench", process.execPath, packageFile("dist/cli/main.js")));
  const path = [bin, ...searchPath(), "/usr/bin", "/bin"];
  const PATH = [...new Set(path)].join(delimiter);
  // Some CLIs run commands in a login shell, where /etc/profile resets PATH.
  writeHomeFile(home, ".profile", `export PATH=${shellQuote(PATH)}\n`);
  const rustc = ifInstalled(findRustc);
  return {
    PATH,
    HOME: home,
    PWD: workspace,
    USER: "agent",
    LANG: process.platform === "darwin" ? "en_US.UTF-8" : "C.UTF-8",
    TERM: "dumb",
    JBENCH_CACHE: agentCacheIn(home),
    // rustup's stand-in would look for its toolchains in the agent's home.
    ...(rustc && { JBENCH_RUSTC: rustc.compiler }),
    ...variables(["JBENCH_CLANG", ...CERTIFICATE_VARIABLES]),
  };
}
