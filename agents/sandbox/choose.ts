import { MachineError, UsageError } from "../../base/errors.js";
import type { Sandbox, SandboxOptions } from "../../harness/agent/sandbox.js";
import { bubblewrap, findBubblewrap } from "./bubblewrap.js";
import { noSandbox } from "./none.js";

export async function chooseSandbox({ sandbox = "auto", network }: SandboxOptions = {}): Promise<Sandbox> {
  if (process.platform === "win32")
    throw new UsageError("Agents cannot be run on Windows itself. Use WSL 2.");
  if (sandbox === "none") return noSandbox();
  const found = findBubblewrap();
  if ("path" in found) return bubblewrap(found.path, network ?? "restricted");
  if (sandbox === "bubblewrap") throw new MachineError(found.problem);
  return noSandbox(`The agent runs without a sandbox, with all of your rights: ${found.problem}`);
}
