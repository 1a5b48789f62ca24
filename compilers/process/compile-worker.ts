// The thread in which the bundled compilers run. It announces each job once its compiler has loaded.

import { type MessagePort, parentPort } from "node:worker_threads";
import type { Compile } from "../language.js";
import { LANGUAGES } from "../languages.js";
import type { Job } from "./channel.js";

const port = parentPort as MessagePort;

port.on("message", async ({ language, text, layout, debug }: Job) => {
  const compile = (await LANGUAGES[language].loadBundled?.()) as Compile;
  port.postMessage("started");
  port.postMessage(await compile(text, { layout, debug }));
});
