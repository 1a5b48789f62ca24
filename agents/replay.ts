import { existsSync, readdirSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { UsageError } from "../base/errors.js";
import { packageFile } from "../base/package.js";
import { extensionsInWords } from "../compilers/languages.js";
import { languageOf } from "../compilers/source.js";
import type { Adapter } from "./adapter.js";

/** In the order of their names, with 2 before 10. */
function submissionsIn(folder = ""): string[] {
  if (!existsSync(folder) || !statSync(folder).isDirectory()) {
    throw new UsageError(`${folder} is not a folder. Give --submissions a folder of solutions.`);
  }
  const files = readdirSync(folder)
    .filter((name) => !name.startsWith(".") && languageOf(name) && statSync(join(folder, name)).isFile())
    .sort(new Intl.Collator("en", { numeric: true }).compare);
  if (files.length > 0) return files.map((name) => resolve(folder, name));
  throw new UsageError(`${folder} holds no submission. Put ${extensionsInWords()} files in it.`);
}

/** Submits the files of a folder one after another. No model is involved. */
export const replay: Adapter = {
  options: { submissions: "required" },
  scripted: true,
  validate: ({ submissions }) => submissionsIn(submissions),
  launch(_turn, { submissions }) {
    const files = submissionsIn(submissions);
    return {
      program: process.execPath,
      args: [packageFile("dist/agents/replay-main.js")],
      input: JSON.stringify(files),
      env: {},
      endpoints: [],
      readable: files,
    };
  },
};
