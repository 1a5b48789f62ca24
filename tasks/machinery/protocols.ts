import type { Size } from "./families/family.js";
import { SEED } from "./families/names.js";
import { isTrainingSeed } from "./families/splits.js";

export type ProtocolName = `${string}@${number}`;

/** A protocol is the whole definition of a headline: its tasks, how they are run, and when they are scored. */
export interface Protocol<Settings = object> {
  name: ProtocolName;
  /** Runs record whether their task is in a headline, so a protocol takes only tasks that have not shipped before it. */
  tasks: readonly string[];
  /** In place of tasks. Each repeat is another draw of each family, such as "scanner@1", from the publisher's seed. */
  draws?: { families: readonly string[]; size: Size };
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

export const SUITE_2 = {
  ...SUITE_1,
  name: "suite@2",
  tasks: [],
  draws: {
    families: [
      "texture-decode@1",
      "pixel-convert@1",
      "scanner@1",
      "escape@1",
      "transcode@1",
      "disassemble@1",
    ],
    size: "medium",
  },
} as const satisfies Protocol;

export const QUICK_1 = {
  ...SUITE_2,
  name: "quick@1",
  repeats: 1,
  reportSeconds: [900, 1800],
  headlineSeconds: 1800,
  settings: { ...SUITE_2.settings, maxSeconds: 1800 },
} as const satisfies Protocol;

/** A new headline is one more value here. */
export const PROTOCOLS = [SUITE_1, SUITE_2, QUICK_1] as const;

export function protocolNamed(name?: string | null): Protocol | undefined {
  return PROTOCOLS.find((protocol) => protocol.name === name);
}

/** Its tasks or its families, without their versions. */
export function taskNamesOf({ tasks, draws }: Protocol): string[] {
  return (draws?.families ?? tasks).map((id) => id.split("@")[0]);
}

/** The ids of a repeat's draws, one for each family. */
export function drawsOfRepeat({ draws }: Protocol, seed: string, repeat: number): string[] {
  return draws?.families.map((family) => `${family}:${draws.size}:${seed}-${repeat}`) ?? [];
}

/** Why a protocol cannot take this seed, if it cannot. */
export function faultOfSeed({ repeats }: Protocol, seed: string): string | undefined {
  if (seed === "" || !SEED.test(`${seed}-${repeats}`))
    return `Use 1 to ${63 - String(repeats).length} letters, digits, dots and hyphens.`;
  if (seed.startsWith("pilot"))
    return 'Solutions to draws whose seeds start with "pilot" are public. Take another.';
  if (seed === "SEED")
    return "That is the manual's placeholder, which everyone knows. Take a seed of your own.";
  if (isTrainingSeed(seed)) return 'Models train on draws whose seeds start with "train". Take another.';
}

/** The protocol in whose headline an official task counts, in any of its versions. */
export function protocolOfTask(name: string): Protocol | undefined {
  return PROTOCOLS.find((protocol: Protocol) => !protocol.draws && taskNamesOf(protocol).includes(name));
}

/** Any other official task outside the protocols is a member of a family. */
export const WARM_UP = "color-hex";
