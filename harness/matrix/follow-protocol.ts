import { closest } from "fastest-levenshtein";
import { times } from "../../tasks/machinery/families/drawing.js";
import { loadFamily } from "../../tasks/machinery/families/registry.js";
import { drawsOfRepeat, faultOfSeed } from "../../tasks/machinery/protocols.js";
import type { Plan } from "./plan.js";
import { PROTOCOLS, type Protocol } from "./protocols.js";
import type { KeyPath, ReadMatrixFile } from "./read-file.js";

/** What a protocol decides. A file that changed any of these would not be following it. */
const PINNED = [
  "tasks",
  "repeats",
  "reportAt",
  "headlineAt",
  "prompt",
  "continuePrompt",
  "start",
  "lang",
  "keepGoing",
  "maxTime",
  "maxCost",
  "maxTokens",
  "maxTurns",
  "network",
];

export function protocolOf({ content, errorAt }: ReadMatrixFile, frozen?: Plan): Protocol | undefined {
  if (content.protocol === undefined) return undefined;
  const protocol = PROTOCOLS.find(({ name }) => name === content.protocol);
  if (!protocol) {
    const nearest = closest(
      content.protocol,
      PROTOCOLS.map(({ name }) => name),
    );
    throw errorAt(["protocol"], `there is no protocol "${content.protocol}". Did you mean "${nearest}"?`);
  }
  // A plan that was frozen with a limit on cost can still be finished.
  const hasCost =
    frozen?.protocol === protocol.name && frozen.runs.some(({ settings }) => settings.maxCostUsd);
  // Scripts count in no headline, so they may rehearse a protocol in less time.
  const isScripted = content.agents.every(
    ({ agent, scripted }) => scripted ?? content.scripted ?? agent === "replay",
  );
  const { maxTime, ...others } = content;
  const rehearsal = isScripted ? maxTime : undefined;
  const levels: [KeyPath, object][] = content.agents.map((entry, index) => [["agents", index], entry]);
  for (const [keys, level] of [
    [[], rehearsal === undefined ? content : others],
    ...levels,
  ] as typeof levels) {
    const key = PINNED.find((pinned) => pinned in level && !(hasCost && pinned === "maxCost"));
    if (!key) continue;
    const instead = key === "maxCost" ? ' "maxTotalCost" caps the matrix without cutting a run short.' : "";
    throw errorAt(
      [...keys, key],
      `${protocol.name} fixes "${key}". Leave out the key, or the protocol.${instead}`,
    );
  }
  if (rehearsal === undefined) return protocol;
  const settings = { ...protocol.settings, maxSeconds: rehearsal };
  return { ...protocol, settings, headlineSeconds: rehearsal, reportSeconds: [rehearsal] };
}

function seedOf({ content, errorAt }: ReadMatrixFile, protocol: Protocol): string {
  if (content.seed === undefined) {
    throw errorAt(
      ["protocol"],
      `${protocol.name} draws its tasks from a seed. Add \`seed: …\`, with one that nobody could know when the models were trained.`,
    );
  }
  const seed = String(content.seed);
  const fault = faultOfSeed(protocol, seed);
  if (fault) throw errorAt(["seed"], `${protocol.name} cannot take this seed. ${fault}`);
  return seed;
}

async function membersOf(families: readonly string[]): Promise<string[]> {
  const loaded = families
    .map((id) => id.split("@"))
    .map(([name, version]) => loadFamily(name, Number(version)));
  return (await Promise.all(loaded)).flatMap(({ members }) => members);
}

/** For each repeat, the names of its tasks. */
export async function namesByRepeat(
  file: ReadMatrixFile,
  protocol?: Protocol,
): Promise<(readonly string[])[]> {
  const { content, errorAt } = file;
  const repeats = protocol?.repeats ?? content.repeats ?? 1;
  if (protocol?.draws) {
    const seed = seedOf(file, protocol);
    const members = content.members ? await membersOf(protocol.draws.families) : [];
    return times(repeats, (index) => [...drawsOfRepeat(protocol, seed, index + 1), ...members]);
  }
  const key = (["members", "seed"] as const).find(
    (one) => one in content && typeof content[one] !== "number",
  );
  if (key) throw errorAt([key], `this "${key}" needs a protocol of draws, such as \`protocol: suite@2\`.`);
  const names = protocol?.tasks ?? content.tasks;
  if (!names) throw errorAt([], 'give either "tasks" or "protocol".');
  return times(repeats, () => names);
}
