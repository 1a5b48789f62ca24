import { UsageError } from "../../base/errors.js";
import { familyNames, idOfInstance } from "../../tasks/machinery/families/names.js";
import { type FamilySummary, listFamilies, loadFamily } from "../../tasks/machinery/families/registry.js";
import { seedOf } from "../../tasks/machinery/families/splits.js";
import { officialTasks } from "../../tasks/machinery/load.js";
import { summaryOf, type TaskSummary } from "../../tasks/machinery/summary.js";
import type { DrawsRequest } from "./requests.js";

/** What `jbench tasks --json` prints. */
export interface Catalogue {
  schema: 1;
  tasks: TaskSummary[];
  families: Omit<FamilySummary, "goal">[];
}

/** What `jbench draws --json` prints. */
export interface Draws {
  schema: 1;
  /** Names with versions. A draw is made when it is first used. */
  draws: string[];
}

export async function catalogue(): Promise<Catalogue> {
  const families = (await listFamilies()).map(({ goal: _, ...row }) => row);
  return { schema: 1, tasks: officialTasks().map(summaryOf), families };
}

async function familiesOf(reference?: string): Promise<{ family: string; version: number }[]> {
  const known = familyNames();
  if (known.length === 0) throw new UsageError("This copy of jbench has no families. Use a whole one.");
  if (reference === undefined) return listFamilies();
  const [, family, version] = /^(.*?)(?:@(\d+))?$/s.exec(reference) as string[];
  if (!known.includes(family))
    throw new UsageError(
      `There is no family ${JSON.stringify(family.slice(0, 200))}. Use one of: ${known.join(", ")}.`,
    );
  return [{ family, version: (await loadFamily(family, version ? Number(version) : undefined)).version }];
}

/** A stretch of a split's endless list, in which the families take turns. */
export async function drawsOf(request: DrawsRequest): Promise<Draws> {
  const { size = "small", split = "train", count = 1, first = 0 } = request;
  const families = await familiesOf(request.family);
  const draws = Array.from({ length: count }, (_, n) => {
    const { family, version } = families[(first + n) % families.length];
    return idOfInstance({
      family,
      version,
      size,
      seed: seedOf(split, Math.floor((first + n) / families.length)),
    });
  });
  return { schema: 1, draws };
}
