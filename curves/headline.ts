import type { RunConfig } from "../harness/run/config.js";
import { times } from "../tasks/machinery/families/drawing.js";
import { idFrom } from "../tasks/machinery/families/names.js";
import {
  drawsOfRepeat,
  faultOfSeed,
  PROTOCOLS,
  type Protocol,
  protocolNamed,
  protocolOfTask,
  SUITE_1,
  taskNamesOf,
} from "../tasks/machinery/protocols.js";
import type { LaneTag } from "./curve.js";
import { compareText } from "./group.js";
import { countOf, type TaskVersion } from "./labels.js";

// Each protocol's tasks have a lane of their own, so that no mean spans two headlines. The lane is tagged with
// the protocol's name, but for the first: stored sites hold it without a tag, under the label "headline".
// A protocol of draws has a lane for each seed, tagged as in "suite@2:SEED".

type RunOfTask = Pick<RunConfig, "task" | "matrix">;

/** A run's place in a protocol of draws. It has none unless its task is the very draw that its repeat should have. */
export function drawOfRun({
  task,
  matrix,
}: RunOfTask): { protocol: Protocol; family: string; seed: string } | undefined {
  const protocol = protocolNamed(matrix?.protocol);
  const seed = /:([^:]+)-\d+$/.exec(task.name)?.[1];
  if (!matrix || !protocol?.draws || seed === undefined) return undefined;
  const index = drawsOfRepeat(protocol, seed, matrix.repeat).indexOf(idFrom(task.name, task.version));
  const isPlanned = index >= 0 && matrix.repeat <= protocol.repeats && !faultOfSeed(protocol, seed);
  return isPlanned ? { protocol, family: protocol.draws.families[index], seed } : undefined;
}

function protocolOfRun(run: RunOfTask): Protocol | undefined {
  const { official, headline, name } = run.task;
  return official && headline ? protocolOfTask(name) : drawOfRun(run)?.protocol;
}

export function protocolTag(run: RunOfTask): LaneTag | false {
  const draw = drawOfRun(run);
  if (draw) return `${draw.protocol.name}:${draw.seed}`;
  const protocol = protocolOfRun(run) ?? SUITE_1;
  return protocol !== SUITE_1 && protocol.name;
}

/** The protocol whose headline is the lane with this label. */
export function protocolOfLane(lane: string): Protocol | undefined {
  return lane === "headline" ? SUITE_1 : protocolNamed(lane.split(":")[0]);
}

/** The seed of a lane's draws, if they are a protocol's. */
export function seedOfLane(lane: string): string | undefined {
  return lane.split(":")[1];
}

/** The protocols that any of these runs counts in, or else the first. */
export function protocolsAmong(runs: readonly RunOfTask[]): Protocol[] {
  const present = new Set(runs.map(protocolOfRun));
  const protocols = PROTOCOLS.filter((protocol) => present.has(protocol));
  return protocols.length > 0 ? protocols : [SUITE_1];
}

/** The lanes of headlines come first, and of those the ones with most draws. */
export function compareLanes(a: string, b: string): number {
  const [first, second] = [a, b].map((lane) => {
    const protocol = protocolOfLane(lane);
    return protocol ? (protocol.draws ? protocol.repeats : 0) : -1;
  });
  return second - first || compareText(a, b);
}

/** The tasks or draws of a lane's headline that are not among these. */
export function absentTasks(lane: string, tasks: readonly TaskVersion[]): string[] {
  const [protocol, seed] = [protocolOfLane(lane), seedOfLane(lane)];
  if (!protocol) return [];
  const names =
    seed === undefined
      ? taskNamesOf(protocol)
      : times(protocol.repeats, (index) => drawsOfRepeat(protocol, seed, index + 1))
          .flat()
          .map((id) => id.replace(/@\d+/, ""));
  return names.filter((name) => !tasks.some(({ task }) => task === name));
}

export function meanTitle(lane: string, tasks: readonly TaskVersion[]): string {
  const isHeadline = protocolOfLane(lane) && absentTasks(lane, tasks).length === 0;
  return `${isHeadline ? "Headline: mean" : "Mean"} over ${countOf(tasks)}`;
}
