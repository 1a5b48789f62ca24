import { loadWabt } from "../../compilers/wat/load-wabt.js";
import { givenOf, type Task } from "../../tasks/machinery/task.js";
import { admit, admitted } from "../../wasm/admit.js";
import { fuelBound } from "../../wasm/fuel.js";
import {
  churn,
  type Dimensions,
  paddingAddress,
  SHAPES,
  type Shape,
  type ShapeName,
  times,
} from "./shapes.js";

/** A right solution of a task, padded with copies of one shape. */
export interface Candidate extends Dimensions {
  task: string;
  shape: ShapeName;
  /** The number of copies, as a share of the most that are admitted. */
  fill: number;
  /** Whether the padding is a function of its own, which is called where it would otherwise be repeated. */
  called: boolean;
}

/** For what the padding does once a call. */
const FUEL_KEPT = 32;
const FUEL_A_TURN = 16;

const wabt = await loadWabt();

/** A string task's oracle takes one token a step, and so is called most often. None may have a loop. */
function solutionOf(task: Task): Uint8Array {
  return task.definition.kind === "string" ? task.modules.oracle : givenOf(task).module;
}

function assemble(text: string): Uint8Array {
  const module = wabt.parseWat("candidate.wat", text);
  try {
    return module.toBinary({}).buffer;
  } finally {
    module.destroy();
  }
}

/** The solution as text, cut where its `run` has declared its locals. */
function cutSolution(task: Task): [string, string] {
  const { entry, bytes } = admitted(solutionOf(task), task.abi);
  const text = wabt.readWasm(new Uint8Array(bytes), {}).toText({});
  const head = new RegExp(String.raw`\(func \(;${entry};\).*\n( *\(local .*\n)?`).exec(
    text,
  ) as RegExpExecArray;
  const cut = head.index + head[0].length;
  return [text.slice(0, cut), text.slice(cut).trimEnd().slice(0, -1)];
}

/** The instructions in `text` that run when no `if` is entered. */
function fuelOutsideIfs(text: string): number {
  return text.replace(/ if .*? end/gs, " if").match(/\b[a-z]\w*\.\w+|\bif\b|\bdrop\b/g)?.length ?? 0;
}

function padded(task: Task, candidate: Candidate, shape: Shape, copies: number): string {
  const { type, locals, called } = candidate;
  const { rules } = task.abi;
  const { unit, around = (text: string) => text } = shape;
  const fuel = rules.limits.fuel - FUEL_KEPT - fuelBound(admitted(solutionOf(task), task.abi));
  const overhead = FUEL_A_TURN + fuelOutsideIfs(around(""));
  // Copies past what the fuel allows are compiled, but never run.
  const hot = Math.min(copies, Math.floor((fuel - overhead) / shape.fuel));
  const turns = Math.floor(fuel / (hot * shape.fuel + overhead));
  const cold = copies > hot ? around(times(copies - hot, (n) => unit(hot + n))) : "";
  const work = `${around(times(hot, unit))} local.get $zero if ${cold} end`;

  const at = paddingAddress(rules);
  const declared = `(local $value ${type}) ${times(locals, (n) => `(local $l${n} ${type})`)}`;
  const add = `${type === "v128" ? "i32x4" : type}.add`;
  const live = (code: string) => `
    local.get $zero if ${churn(type, locals)} end
    ${code}
    local.get $zero if
      local.get $noise local.get $value ${times(locals, (n) => `local.get $l${n} ${add}`)} ${type}.store
    end`;
  const repeat = (code: string) => `
    i32.const ${turns} local.set $turns
    loop
      local.get $noise i32.const 0x9e3779b1 i32.mul i32.const 13 i32.rotl local.set $noise
      ${code}
      local.get $turns i32.const 1 i32.sub local.tee $turns br_if 0
    end`;
  const input =
    task.definition.kind === "string" ? "i32.load" : task.abi.input === "f32" ? "i32.reinterpret_f32" : "";
  const [before, after] = cutSolution(task);
  return `${before} (local $zero i32) (local $noise i32) (local $turns i32) ${called ? "" : declared}
    i32.const ${at} i32.load local.set $zero
    local.get 0 ${input} local.set $noise
    ${called ? repeat("local.get $zero local.get $noise call $padding") : live(repeat(work))}
    ${after}
    ${called ? `(func $padding (param $zero i32) (param $noise i32) ${declared} ${live(work)})` : ""}
    ${shape.fields ?? ""})`;
}

/** With fewer copies than `fill` asks for, if that many are not admitted. Even one may be refused. */
export function moduleOf(task: Task, candidate: Candidate): Uint8Array {
  const { rules } = task.abi;
  const shape: Shape = SHAPES[candidate.shape](candidate, rules);
  const withCopies = (copies: number) => assemble(padded(task, candidate, shape, copies));
  const isAdmitted = (copies: number) => "program" in admit(withCopies(copies), task.abi);
  const copyBytes = (withCopies(5).length - withCopies(1).length) / 4;
  let [most, tooMany] = [1, Math.ceil(rules.limits.sizeBytes / copyBytes) + 1];
  while (tooMany - most > Math.max(1, most / 32)) {
    const middle = Math.floor((most + tooMany) / 2);
    if (isAdmitted(middle)) most = middle;
    else tooMany = middle;
  }
  return withCopies(Math.ceil(most * candidate.fill));
}
