import type { Sandbox } from "../../harness/agent/sandbox.js";
import { prepareHome, userProxyVariables } from "./environment.js";
import { linkShared } from "./shared-file.js";
import { supervise } from "./supervise.js";

/** No walls: the agent has a private home and only its own variables, but all of the user's rights. */
export function noSandbox(warning?: string): Sandbox {
  return {
    kind: "none",
    network: "open",
    warning,
    async start(launch, place) {
      const env = { ...prepareHome(place), ...userProxyVariables(), ...launch.env };
      const unlink = launch.shared && linkShared(launch.shared, place.home);
      const program = await supervise({ ...launch, env }, place);
      return { ...program, exited: program.exited.finally(unlink) };
    },
  };
}
