export type ProtocolName = `${string}@${number}`;

/** A protocol is the whole definition of a headline: its tasks, how they are run, and when they are scored. */
export interface Protocol<Settings = object> {
  name: ProtocolName;
  /** Runs record whether their task is in a headline, so a protocol takes only tasks that have not shipped before it. */
  tasks: readonly string[];
  repeats: number;
  /** Times at which scores are reported, counted without rate-limit waits. */
  reportSeconds: readonly number[];
  /** The headline is the mean over the tasks of the best score at this time. */
  headlineSeconds: number;
  settings: Settings;
}

/** Results are compared under this name, so nothing in it may ever change. */
export const SUITE_1 = {
  name: "suite@1",
  tasks: [
    "int-print@1",
    "float-print@1",
    "timestamp-print@1",
    "hilbert-index@1",
    "expf@1",
    "sinf@1",
    "json-unescape@1",
    "utf16-transcode@1",
  ],
  repeats: 5,
  reportSeconds: [900, 3600, 14_400],
  headlineSeconds: 14_400,
  settings: {
    prompt:
      "Read TASK.md in this folder. Make the solution faster, and keep it right on every input. " +
      "Run `jbench grade` after each change: every version that it sees is recorded, and the best one " +
      "that is proven right counts. Nobody will answer questions.",
    continuePrompt:
      "Keep going with TASK.md. Make the solution faster still, and keep it right on every input. " +
      "If your approach has stopped paying, try another.",
    start: "given",
    language: "as",
    keepGoing: true,
    maxSeconds: 14_400,
    network: "restricted",
  },
} as const satisfies Protocol;

/** A new headline is one more value here. */
export const PROTOCOLS = [SUITE_1] as const;

export function taskNamesOf({ tasks }: Protocol): string[] {
  return tasks.map((id) => id.split("@")[0]);
}

/** The protocol in whose headline an official task counts, in any of its versions. */
export function protocolOfTask(name: string): Protocol | undefined {
  return PROTOCOLS.find((protocol) => taskNamesOf(protocol).includes(name));
}

/** Any other official task outside the protocols is a member of a family. */
export const WARM_UP = "color-hex";
