import { seededRandom } from "../base/random.js";

/** A label: how many i32 values a branch to it carries. Branches to a loop are made only by its own counter. */
type Label = number | "loop";

const VARIABLES = 4;
const FUNCTIONS = 3;
const BINARY = ["add", "sub", "mul", "and", "or", "xor", "shl", "shr_u", "lt_u", "lt_s", "eq"];
const LOADS = ["i32.load", "i32.load8_u", "i32.load16_s"];
const STORES = ["i32.store", "i32.store8", "i32.store16"];

/**
 * The fields of a module in WAT, with a function `$f0` from two i32 to two i32. It mixes every kind of control
 * flow with locals, globals and memory, all steered by the window. Now and then it breaks a rule.
 * With `isStep`, the module is whole: the code of `$f0` is in `run` instead, which returns one of the two.
 */
export function randomFunctions(seed: number, isStep = false): string {
  const random = seededRandom(seed);
  const below = (bound: number) => random() % bound;
  const pick = <T>(options: readonly T[]): T => options[below(options.length)];
  const repeat = (count: number, make: () => string) => Array.from({ length: count }, make).join(" ");
  let current = 0;

  const windowByte = () => `i32.const ${736 + below(64)} i32.load8_u`;
  const small = (labels: Label[], mask: number) => `${value(labels)} i32.const ${mask} i32.and`;
  const rarely = () => `${windowByte()} i32.const ${below(256)} i32.eq`;

  function value(labels: Label[]): string {
    if (labels.length > 5 || below(5) < 3) {
      return pick([
        windowByte(),
        windowByte(),
        `local.get ${below(VARIABLES)}`,
        `global.get ${below(2)}`,
        `i32.const ${below(6)}`,
      ]);
    }
    const inner = [...labels, 1];
    return pick([
      () => `${value(labels)} ${value(labels)} i32.${pick(BINARY)}`,
      () => `${value(labels)} local.tee ${below(VARIABLES)}`,
      () => `${small(labels, 7)} ${pick(LOADS)} offset=${pick([0, 2, 736, 760, 864, 1024, 1027])}`,
      () => `${small(labels, 3)} local.tee ${below(VARIABLES)} ${pick(LOADS)} offset=${pick([0, 740])}`,
      () => `${value(labels)} ${windowByte()} ${small(labels, 1)} select`,
      () => `block (result i32) ${statements(inner)} ${value(inner)} end`,
      () =>
        `${small(labels, 1)} if (result i32) ${statements(inner)} ${value(inner)} else ${value(inner)} end`,
      () => `${value(labels)} ${small(labels, 1)} if (param i32) (result i32) ${value(inner)} i32.add end`,
      () =>
        `${value(labels)} block (param i32) (result i32 i32) ${statements([...labels, 2])} ${windowByte()} end i32.sub`,
      () =>
        current + 1 < FUNCTIONS
          ? `${value(labels)} ${windowByte()} call $f${current + 1} i32.xor`
          : windowByte(),
    ])();
  }

  function branch(labels: Label[]): string {
    const arity = pick(labels.filter((label) => label !== "loop"));
    const depths = labels.flatMap((label, i) => (label === arity ? [labels.length - 1 - i] : []));
    const inIf = (shift: number) => `${pick(depths) + shift}`;
    const inner = [...labels, 0];
    // The extra operand underneath must be left behind.
    const carried = (around: Label[]) => repeat(arity + 1, () => value(around));
    return pick([
      () => `${carried(labels)} ${small(labels, 1)} br_if ${inIf(0)} ${repeat(arity + 1, () => "drop")}`,
      () => `${small(labels, 1)} if ${carried(inner)} br ${inIf(1)} else ${statements(inner)} end`,
      () =>
        `${small(labels, 1)} if ${carried(inner)} ${value(inner)} br_table ${repeat(1 + below(4), () => inIf(1))} end`,
      () => `${small(labels, 3)} i32.eqz if ${value(inner)} ${value(inner)} return end`,
    ])();
  }

  function statement(labels: Label[]): string {
    const inner = [...labels, 0];
    const counter = VARIABLES + labels.length;
    const simple = [
      () => `${value(labels)} local.set ${below(VARIABLES)}`,
      () => `${value(labels)} global.set ${below(2)} nop`,
      () => `${small(labels, 7)} ${value(labels)} ${pick(STORES)} offset=${pick([0, 3, 864, 868])}`,
    ];
    if (labels.length > 4) return pick(simple)();
    return pick([
      ...simple,
      () => branch(labels),
      () => `block ${statements(inner)} end`,
      () => `${small(labels, 1)} if ${statements(inner)} else ${statements(inner)} end`,
      () => `block block block ${small([...inner, 0, 0], 3)} br_table 0 1 2 0 end
        ${statements([...inner, 0])} end ${statements(inner)} end`,
      () => `${small(labels, 3)} local.set ${counter} i32.const 1
        loop (param i32) (result i32) ${statements([...labels, "loop"])} ${windowByte()} i32.add
        local.get ${counter} i32.const 1 i32.sub local.tee ${counter} i32.const 0 i32.ge_s br_if 0 end
        local.set ${below(VARIABLES)}`,
      () => `${rarely()} if ${pick(["unreachable", "loop br 0 end", "i32.const 700 i32.load drop"])} end`,
    ])();
  }

  const statements = (labels: Label[]) => repeat(below(3), () => statement(labels));
  const functions = Array.from({ length: FUNCTIONS }, (_, index) => {
    current = index;
    const isRun = isStep && index === 0;
    const head = isRun
      ? '(export "run") (param i32 i32) (result i32)'
      : `$f${index} (param i32 i32) (result i32 i32)`;
    return `(func ${head} (local ${"i32 ".repeat(VARIABLES + 8)})
      ${repeat(5 - index, () => statement([isRun ? 1 : 2]))}
      local.get 0 local.get 1 i32.add global.get 0 i32.xor local.get 2 global.get 1 i32.add ${isRun ? "i32.xor" : ""})`;
  });
  return `(memory 1) (data (i32.const 1024) "\\03\\01\\04\\f1\\05\\09\\02\\86\\05\\03")
    (global (mut i32) (i32.const 3)) (global (mut i32) (i32.const -7)) ${functions.join("\n")}`;
}
