import { existsSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { UsageError } from "../../base/errors.js";
import { prettyJson } from "../../base/files.js";
import { Compiler } from "../../compilers/compiler.js";
import { EXTENSIONS, LANGUAGES, type TextLanguage } from "../../compilers/languages.js";
import { decodeText, languageOf, type Source, textSource } from "../../compilers/source.js";
import { disassemble } from "../../compilers/wat/compile.js";
import { folderOf, plainFile } from "../../tasks/machinery/folder.js";
import { buildFile } from "../../tasks/machinery/freeze.js";
import { copyTask } from "../../tasks/machinery/load.js";
import type { Task } from "../../tasks/machinery/task.js";
import { givenOf } from "../../tasks/machinery/task.js";
import { generatorFiles } from "./generator.js";
import {
  CONFIG_FILE,
  OUTBOX,
  STATE_FOLDER,
  solutionsIn,
  TASK_COPY,
  WORKLOAD_COPY,
  type WorkspaceConfig,
} from "./layout.js";
import { taskPage } from "./task-page.js";

export type Start = "given" | "plain";

export interface WorkspaceOptions {
  /** By default, the language of the starting solution. */
  language?: TextLanguage;
  /** By default the given, unless there is none in the language. */
  start?: Start;
  /** A harness is watching, and does the proving. */
  inRun?: boolean;
  /** The climb is measured, as in any run, so a plain start comes without the given. */
  measured?: boolean;
}

const EDITOR_TYPES = `${STATE_FOLDER}/assemblyscript.d.ts`;

/** Fills in what the options leave open. Throws if the task has no such start. */
export function chooseStart(task: Task, options: WorkspaceOptions): { language: TextLanguage; start: Start } {
  if (options.start === "plain") return plainStart(task, options.language);
  const given = givenOf(task).source;
  const language = options.language ?? (given.language as TextLanguage);
  if (language === given.language || language === "wat") return { language, start: "given" };
  if (!options.start) return plainStart(task, language);
  throw new UsageError(
    `The given of ${task.id} is ${given.name}, so --lang ${language} can only start from the plain version. Use --start plain, or --lang wat.`,
  );
}

function plainStart(task: Task, wanted?: TextLanguage): { language: TextLanguage; start: Start } {
  const folder = folderOf(task);
  const main = languageOf(folder.mainPlainFile) as TextLanguage;
  const language = wanted ?? main;
  if (!LANGUAGES[language].hasPlainStart || folder.has(plainFile(language)))
    return { language, start: "plain" };
  throw new UsageError(
    `${task.id} has no ${plainFile(language)} to start from. Use --lang ${main} or --lang wat. ` +
      `You can still grade a solution${EXTENSIONS[language]} of your own: in a workspace, replace the solution with it.`,
  );
}

export async function startingSolution(
  task: Task,
  options: WorkspaceOptions,
): Promise<{ source: Source; start: Start }> {
  const { language, start } = chooseStart(task, options);
  const solution = (text: string) => ({ source: textSource(language, text), start });
  if (start === "given") {
    const { source, module } = givenOf(task);
    return solution(language === source.language ? decodeText(source.bytes) : await disassemble(module));
  }
  const folder = folderOf(task);
  if (LANGUAGES[language].hasPlainStart) return solution(folder.text(plainFile(language)));
  const compiler = new Compiler();
  try {
    return solution(
      await disassemble((await buildFile(folder, folder.mainPlainFile, compiler, task.abi.rules)).module),
    );
  } finally {
    compiler.close();
  }
}

function editorFiles(): Record<string, string> {
  const types = createRequire(import.meta.url).resolve("assemblyscript/std/assembly/index.d.ts");
  const compilerOptions = {
    noLib: true,
    types: [],
    noEmit: true,
    skipLibCheck: true,
    experimentalDecorators: true,
  };
  return {
    [EDITOR_TYPES]: readFileSync(types, "utf8"),
    "tsconfig.json": prettyJson({ compilerOptions, include: ["*.ts", EDITOR_TYPES] }),
  };
}

function refuseToOverwrite(folder: string, files: readonly string[]): void {
  if (!existsSync(folder)) return;
  if (!existsSync(`${folder}/.`))
    throw new UsageError(`${folder} is a file. Name a folder for the workspace.`);
  const present = files.filter((file) => lstatSync(join(folder, file), { throwIfNoEntry: false }));
  const inTheWay = new Set([...solutionsIn(folder), ...present]);
  if (inTheWay.size > 0) {
    throw new UsageError(
      `${folder} already has ${[...inTheWay].join(", ")}. Name another folder, or move them away.`,
    );
  }
}

/** Writes TASK.md, jbench.json and the starting solution. It never replaces a file. */
export async function createWorkspace(
  task: Task,
  folder: string,
  options: WorkspaceOptions = {},
): Promise<{ source: Source; start: Start }> {
  const { source, start } = await startingSolution(task, options);
  const { inRun, measured = inRun } = options;
  const withoutGiven = !task.given || (measured === true && start === "plain");
  const given = withoutGiven ? undefined : givenOf(task).source;
  const showsGiven =
    options.start === "plain" ? ["c", "rust"].includes(source.language) : source.language !== given?.language;
  const givenFile = given && showsGiven ? `given${EXTENSIONS[given.language]}` : undefined;
  const carriesTask = withoutGiven || !task.official;
  const config: WorkspaceConfig = {
    schema: 1,
    task: carriesTask ? TASK_COPY : task.id,
    taskDigest: task.digest,
    inRun,
    withoutGiven: withoutGiven || undefined,
  };

  const generator = withoutGiven ? undefined : generatorFiles(task);
  const files: Record<string, string | Uint8Array> = {
    ...generator,
    "TASK.md": await taskPage(task, {
      solutionFile: source.name,
      start,
      givenFile,
      inRun,
      hasGenerator: generator !== undefined,
    }),
    [source.name]: source.bytes,
    [WORKLOAD_COPY]: folderOf(task).bytes("workload.ts"),
    ...(given && givenFile && { [givenFile]: given.bytes }),
    ...(source.language === "as" && editorFiles()),
    [CONFIG_FILE]: prettyJson(config),
  };
  refuseToOverwrite(folder, Object.keys(files));
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), content, { flag: "wx" });
  }
  if (carriesTask) copyTask(task, join(folder, TASK_COPY), { withoutGiven });
  if (inRun) mkdirSync(join(folder, OUTBOX), { recursive: true });
  return { source, start };
}
