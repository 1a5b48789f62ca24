import type { Compiler } from "../../compilers/compiler.js";
import type { Source } from "../../compilers/source.js";
import type { Progress } from "../../verifiers/verdict.js";
import type { Program } from "../../wasm/program.js";

/** Gives a place such as "solution.ts:12" for a position in the module's bytes, if it has one. */
type PlaceOf = (position: number) => string | undefined;

/** Finding lines takes another compile, which a quick proof should not pay for. */
const SPENT_BEFORE_PLACES = 0.02;

export async function placesIn(compiler: Compiler, program: Program, source?: Source): Promise<PlaceOf> {
  if (!source) return () => undefined;
  const lines = [...(await compiler.sourceMap(source, program)).lines];
  lines.sort(([a], [b]) => a.position - b.position);
  // An instruction may have no line of its own, and then the code before it stands in.
  return (position) => {
    const line = lines.findLast(([instruction]) => instruction.position <= position)?.[1];
    return line ? `${source.name}:${line}` : undefined;
  };
}

/** Adds its place to the path in a proof's progress, once the proof has turned out to be long. */
export function withPlaces(
  onProgress: (progress: Progress) => void,
  findPlaces: () => Promise<PlaceOf>,
): (progress: Progress) => void {
  let placeOf: PlaceOf | undefined;
  let isAsked = false;
  return (progress) => {
    const { path } = progress;
    if (!isAsked && (path?.spent ?? 0) > SPENT_BEFORE_PLACES) {
      isAsked = true;
      // If this fails, the progress names a byte, and the proof is none the worse.
      findPlaces().then(
        (found) => (placeOf = found),
        () => {},
      );
    }
    const place = path && placeOf?.(path.end);
    onProgress(place ? { ...progress, path: { ...path, place } } : progress);
  };
}
