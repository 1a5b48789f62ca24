import { RULES_2 } from "../rules/versions.js";
import { blockAbi } from "../verifiers/blocks/abi.js";
import { OPCODES, type Opcode, type ValueType } from "../wasm/opcodes.js";

/** Small enough to sweep whole, and twice as wide as a bit stays exact. */
export const SMALL_BLOCK = { inputBytes: 2, outputBytes: 16 };
export const SMALL_BLOCK_ABI = blockAbi(SMALL_BLOCK, RULES_2);

const TYPES: readonly ValueType[] = ["i32", "i64", "f32", "f64", "v128"];
const COMPUTING = OPCODES.filter(
  ({ params, results, access }) => params.length > 0 && results.length === 1 && !access,
);
const { dataStart } = RULES_2.layout;

/**
 * A block task's program in WAT. Its output depends on a few fields of the input through any arithmetic, floats,
 * tables, scratch, globals, calls, branches and loops. Some programs fault on some inputs.
 */
export function randomBlockProgram(random: () => number): string {
  const below = (bound: number) => random() % bound;
  const pick = <T>(items: readonly T[]): T => items[below(items.length)];
  const several = (count: number, make: () => string) => Array.from({ length: count }, make).join(" ");
  const i32 = (value: number) => `(i32.const ${value})`;
  const field = (width = 1 + below(6)) =>
    `(i32.and (i32.shr_u (i32.load16_u (local.get $in)) ${i32(below(17 - width))}) ${i32(2 ** width - 1)})`;
  const masked = (mask: number) => `(i32.and ${value("i32", 1)} ${i32(mask)})`;
  const packed = (): string => {
    const step = 3 + below(7);
    const channels = () => `(i32.or ${field()} (i32.shl ${field()} ${i32(step)}))`;
    const term = () => pick([channels, () => `(i32.mul ${channels()} ${pick([field(2), i32(below(8))])})`])();
    const sum = [term(), term(), term()].slice(below(2)).reduce((a, b) => `(i32.add ${a} ${b})`);
    return `(i32.add (i32.shr_u ${sum} ${i32(pick([0, 0, 1, step]))}) ${pick([i32(0), channels()])})`;
  };
  const leaf = (type: ValueType): string => {
    if (below(3) === 0) return `(local.get $${type}${below(2)})`;
    const lanes = () => `(i16x8.replace_lane ${below(8)} (i8x16.splat ${field(2)}) ${field()})`;
    const small = () => pick([field, field, () => i32(below(9) - 2), () => "(global.get $kept)"])();
    if (type === "i32") return small();
    if (type === "i64") return `(i64.extend_i32_s ${small()})`;
    if (type !== "v128") return `(${type}.convert_i32_s ${small()})`;
    return pick([lanes, lanes, () => `(v128.const i8x16 ${several(16, () => `${below(20)}`)})`])();
  };
  const immediate = ({ name, immediate }: Opcode) =>
    name === "i8x16.shuffle"
      ? several(16, () => `${below(32)}`)
      : immediate.endsWith("lane")
        ? `${below(2)}`
        : "";
  const access = (op: Opcode, start: number, mask: number, depth: number) => {
    // The start is a static offset, or is added to an index that is too wide to be exact.
    const isAdded = below(3) === 0;
    const index = `(i32.add (i32.add ${i32(start)} ${masked(mask)}) (i32.shr_u (i32.mul ${field(5)} ${field(5)}) ${i32(7)}))`;
    const address = isAdded ? index : masked(mask);
    return `(${op.name} offset=${isAdded ? 0 : start} ${immediate(op)} ${address} ${op.params[1] ? value(op.params[1], depth) : ""})`;
  };

  function value(type: ValueType, depth: number): string {
    if (depth === 0) return leaf(type);
    const sub = (of = type) => value(of, depth - 1);
    const roll = below(12);
    if (roll === 0) return `(select ${sub()} ${sub()} ${field(1)})`;
    if (roll === 1) return `(if (result ${type}) ${sub("i32")} (then ${sub()}) (else ${sub()}))`;
    if (roll <= 3 && depth > 1) {
      const load = pick(OPCODES.filter(({ access, results }) => access === "load" && results[0] === type));
      return access(
        load,
        pick([0, dataStart, dataStart, below(9) ? 0 : RULES_2.layout.scratchEnd - 24]),
        pick([3, 12, 31]),
        0,
      );
    }
    if (roll === 4 && type === "i32") return packed();
    if (roll === 5 && type === "i32") return `(call $helper ${sub()} ${sub()})`;
    if (roll <= 6 && type === "v128") {
      const [a, b] = [pick([0, 1]), leaf(type)];
      const swizzled = (table: string) => `(i8x16.swizzle ${table} ${b})`;
      return `(v128.xor ${swizzled(`(local.get $v128${a})`)} ${swizzled(`(v128.xor (local.get $v128${below(2)}) ${sub()})`)})`;
    }
    const safe = below(10) > 0;
    const op = pick(
      COMPUTING.filter(
        ({ name, results }) => results[0] === type && !(safe && /^i\d+\.(div|rem|trunc_f)/.test(name)),
      ),
    );
    return `(${op.name} ${immediate(op)} ${op.params.map((param) => sub(param)).join(" ")})`;
  }

  const assign = (type = pick(TYPES)) => `(local.set $${type}${below(2)} ${value(type, 1 + below(2))})`;
  function statement(depth: number): string {
    const body = () => several(1 + below(2), () => statement(depth - 1));
    const store = (offset: number, mask: number) =>
      access(pick(OPCODES.filter(({ access }) => access === "store")), offset, mask, 2);
    const simple = [
      assign,
      assign,
      () => store(0, pick([0, 3, 12])),
      () => store(SMALL_BLOCK_ABI.memory.output.start, below(12) ? 0 : 9),
      () => `(global.set $kept ${value("i32", 2)})`,
    ];
    const count = `$turns${depth}`;
    const nested = [
      () => `(if ${value("i32", 1)} (then ${body()}) ${below(2) ? `(else ${body()})` : ""})`,
      () => `(block (block ${body()} (br_if ${below(2)} ${value("i32", 1)}) ${body()}) ${body()})`,
      () =>
        `(block (block (block (br_table 0 1 2 0 1 ${masked(pick([3, 7]))})) ${body()} (br_if 1 ${field(1)})) ${body()})`,
      () => `(local.set ${count} ${field(2)}) (block (loop ${body()} (br_if 1 ${field(3)})
        (br_if 0 (i32.ge_s (local.tee ${count} (i32.sub (local.get ${count}) ${i32(1)})) ${i32(0)}))))`,
      () =>
        `(if (i32.eq ${field(5)} ${i32(below(32))}) (then ${pick(["return", "return", "return", "unreachable"])}))`,
    ];
    return pick(depth > 0 && below(2) ? nested : simple)();
  }

  const table = several(
    48,
    () => `\\${(below(2) ? random() & 255 : 0).toString(16).padStart(2, "0")}`,
  ).replaceAll(" ", "");
  const output = (offset: number) =>
    `(i32.store offset=${offset} (local.get $out) ${pick([packed(), value("i32", 2)])})`;
  return `(module (memory 1) (data ${i32(dataStart)} "${table}") (global $kept (mut i32) ${i32(3)})
    (func $helper (param i32 i32) (result i32)
      (if (i32.lt_u (local.get 0) ${i32(below(8))}) (then (global.set $kept (local.get 1)) (return (local.get 1))))
      (i32.sub (local.get 0) (global.get $kept)))
    (func (export "run") (param $in i32) (param $out i32) (local $turns1 i32) (local $turns2 i32)
      ${TYPES.map((type) => `(local $${type}0 ${type}) (local $${type}1 ${type})`).join(" ")}
      ${assign("v128")} ${several(2 + below(3), () => statement(2))}
      (v128.store (local.get $out) (v128.xor (v128.load (local.get $out)) ${value("v128", 1)}))
      ${output(0)} ${output(4)}))`;
}
