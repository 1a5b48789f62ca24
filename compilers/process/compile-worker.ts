// The thread in which the bundled compilers run. It announces each job once its compiler has loaded.
import { type MessagePort, parentPort } from "node:worker_threads";
import type { Build } from "../build.js";
import type { Job } from "./channel.js";

const port = parentPort as MessagePort;

port.on("message", async ({ language, text, debug }: Job) => {
  const compile: (text: string, debug: boolean) => Promise<Build> =
    language === "as"
      ? (await import("../assemblyscript/compile.js")).compileAssemblyScript
      : (await import("../wat/compile.js")).compileWat;
  port.postMessage("started");
  port.postMessage(await compile(text, debug));
});
