import type { TaskIdentity } from "../harness/run/config.js";
import {
  PROTOCOLS,
  type Protocol,
  type ProtocolName,
  protocolOfTask,
  SUITE_1,
  taskNamesOf,
} from "../tasks/machinery/protocols.js";
import { compareText } from "./group.js";
import { plural, type TaskVersion } from "./labels.js";

// Each protocol's tasks have a lane of their own, so that no mean spans two headlines. The lane is tagged with
// the protocol's name, but for the first: stored sites hold it without a tag, under the label "headline".

export function protocolOfRun({ official, headline, name }: TaskIdentity): Protocol | undefined {
  return official && headline ? protocolOfTask(name) : undefined;
}

export function protocolTag(task: TaskIdentity): ProtocolName | false {
  const protocol = protocolOfRun(task) ?? SUITE_1;
  return protocol !== SUITE_1 && protocol.name;
}

/** The protocol whose headline is the lane with this label. */
export function protocolOfLane(lane: string): Protocol | undefined {
  return lane === "headline" ? SUITE_1 : PROTOCOLS.find(({ name }) => name === lane);
}

/** The protocols that any of these tasks counts in, or else the first. */
export function protocolsAmong(tasks: readonly TaskIdentity[]): Protocol[] {
  const present = new Set(tasks.map(protocolOfRun));
  const protocols = PROTOCOLS.filter((protocol) => present.has(protocol));
  return protocols.length > 0 ? protocols : [SUITE_1];
}

/** The lanes of headlines come first. */
export function compareLanes(a: string, b: string): number {
  return Number(!protocolOfLane(a)) - Number(!protocolOfLane(b)) || compareText(a, b);
}

/** The tasks of a lane's headline that are not among these. */
export function absentTasks(lane: string, tasks: readonly TaskVersion[]): string[] {
  const protocol = protocolOfLane(lane);
  return protocol ? taskNamesOf(protocol).filter((name) => !tasks.some(({ task }) => task === name)) : [];
}

export function meanTitle(lane: string, tasks: readonly TaskVersion[]): string {
  const isHeadline = protocolOfLane(lane) && absentTasks(lane, tasks).length === 0;
  return `${isHeadline ? "Headline: mean" : "Mean"} over ${plural(tasks.length, "task")}`;
}
