import type { Rules } from "../../rules/rules.js";
import { SHAPE_LIMITS } from "../../wasm/limits.js";

export const TYPES = ["i32", "i64", "f64", "v128"] as const;

export interface Dimensions {
  /** Of the locals, the globals and the wide types. */
  type: (typeof TYPES)[number];
  /** How many locals hold a value from the padding's start to its end. */
  locals: number;
  /** Of a type, a nest or a table, as a share of the most that is admitted. */
  width: number;
}

/**
 * A stretch of WAT that changes no result. It may read `$zero`, which is 0 though no engine can know it, and
 * `$noise`, whose bits differ from call to call. `n` numbers its copies.
 */
export interface Shape {
  unit(n: number): string;
  /** What one copy uses at most. */
  fuel: number;
  /** Goes around all the copies. */
  around?(copies: string): string;
  /** Functions, types and globals. */
  fields?: string;
}

export const times = (count: number, text: (n: number) => string) =>
  Array.from({ length: count }, (_, n) => text(n)).join(" ");

/** The padding keeps to the middle of scratch, which no solution here uses. */
export const paddingAddress = ({ layout }: Rules) => layout.scratchEnd / 2;

/** Gives each variable another value than it had, and than its neighbours have, in few bytes. */
export function churn(type: Dimensions["type"], count: number, variable = "local.tee $l"): string {
  const step = { i32: "i32.popcnt", i64: "i64.popcnt", f64: "f64.neg", v128: "i8x16.abs" }[type];
  const keep = (n: number) => `${variable}${n} ${variable.startsWith("global") ? `global.get $g${n}` : ""}`;
  return `local.get $zero ${type}.load ${times(count, (n) => `${step} ${keep(n)}`)} drop`;
}

type Family = (dimensions: Dimensions, rules: Rules) => Shape;

/** Leaves room for the blocks that the padding and the solution open themselves. */
const upTo = (most: number, share: number) => Math.max(1, Math.round(most * share));
const nestingOf = ({ width }: Dimensions, { limits }: Rules) => upTo(limits.nesting - 8, width);
const never = (code: string) => `local.get $zero if ${code} end`;
const touch = ({ type, locals }: Dimensions, n: number) =>
  locals ? `local.get $zero ${type}.load local.set $l${n % locals}` : "";
const nest = (depth: number, open: string, inner: string, close = "end") =>
  `${`${open} `.repeat(depth)} ${inner} ${`${close} `.repeat(depth)}`;
const repeated = (unit: string, fuel: number, more?: Partial<Shape>): Shape => ({
  unit: () => unit,
  fuel,
  ...more,
});

function wide({ type, width }: Dimensions, most = SHAPE_LIMITS.values) {
  const count = upTo(most, width);
  const types = `${type} `.repeat(count);
  return {
    count,
    types,
    push: times(count, (n) => `local.get $zero ${type}.load offset=${n}`),
    drop: `${times(count, () => `local.set $value ${never(`local.get $zero local.get $value ${type}.store`)}`)}`,
  };
}

/** Copies that each take a row of values and leave another. */
function passing(dimensions: Dimensions, unit: string, fuel: number, fields = ""): Shape {
  const { types, push, drop } = wide(dimensions);
  return repeated(unit, fuel, {
    around: (copies) => `${push} ${copies} ${drop}`,
    fields: `(type $wide (func (param ${types}) (result ${types}))) ${fields}`,
  });
}

export const SHAPES = {
  "empty blocks": () => repeated("block end", 0),
  "empty loops": () => repeated("loop end", 0),
  "nested blocks": (d, rules) => repeated(nest(nestingOf(d, rules), "block", "nop"), 1),
  "dead branches to each label": (d, rules) => {
    const depth = nestingOf(d, rules);
    const branches = times(depth, (n) => `local.get $zero br_if ${n + 1}`);
    return repeated(nest(depth, "block", never(`${branches} ${churn(d.type, d.locals)}`)), 2);
  },
  "live branches to each label": (d, rules) => {
    const depth = nestingOf(d, rules);
    const table = `local.get $noise i32.const 255 i32.and br_table ${times(depth, String)}`;
    return repeated(nest(depth, "block", `${never(`${churn(d.type, d.locals)} br 1`)} ${table}`), 6);
  },
  "nested loops": (d) => {
    const depth = upTo(SHAPE_LIMITS.loopNesting - 2, d.width);
    const branches = times(depth, (n) => `local.get $zero br_if ${n + 1}`);
    return repeated(nest(depth, "loop", never(`${churn(d.type, d.locals)} ${branches}`)), 2);
  },
  "loops with dead branches back": (d) => {
    const depth = upTo(SHAPE_LIMITS.loopNesting - 2, d.width);
    const table = `local.get $zero br_table ${times(depth, (n) => `${n + 1}`)}`;
    return repeated(nest(depth, "loop", never(table)), 2);
  },
  "wide blocks": (d) => passing(d, "block (type $wide) end", 0),
  "wide loops": (d) => passing(d, "loop (type $wide) local.get $zero br_if 0 end", 2),
  "wide branches": (d) => {
    const rotate = `${"drop ".repeat(wide(d).count)} ${"local.get $value ".repeat(wide(d).count)}`;
    return passing(d, `local.get $zero if (type $wide) ${rotate} end`, 2);
  },
  "wide calls": (d) => {
    const { count, types } = wide(d);
    const callee = `(func $wide (param ${types}) (result ${types}) ${times(count, (n) => `local.get ${count - 1 - n}`)})`;
    return passing(d, "call $wide", count + 1, callee);
  },
  "wide returns": (d, { limits }) => {
    const { count, types } = wide(d);
    const depth = limits.callDepth - 3;
    const body = (n: number) => (n ? `call $r${n - 1}` : "local.get 0 ".repeat(count));
    return repeated(`block call $r${depth - 1} br 0 end`, count + depth + 1, {
      fields: times(depth, (n) => `(func $r${n} (result ${types}) (local ${d.type}) ${body(n)})`),
    });
  },
  "many parameters": (d) => {
    const { count, types } = wide(d, SHAPE_LIMITS.parameters);
    return repeated(`${"local.get $value ".repeat(count)} call $many`, count + 1, {
      fields: `(func $many (param ${types}))`,
    });
  },
  "deep operands": (d, { limits }) => {
    const count = upTo(limits.operands / 2, d.width);
    const push = times(count, (n) => `local.get $zero ${d.type}.load offset=${n}`);
    const add = `${d.type === "v128" ? "i32x4" : d.type}.add `.repeat(count - 1);
    return repeated("local.get $zero br_if 0", 2, {
      around: (copies) => `block local.get $zero ${push} ${copies} ${add} ${d.type}.store end`,
    });
  },
  "large tables": (d, { limits }) => {
    const table = times(upTo(limits.sizeBytes / 2, d.width ** 2), (n) => `${n % 3}`);
    const inner = `${never(`${churn(d.type, d.locals)} br 3`)} local.get $noise i32.const 1023 i32.and br_table ${table}`;
    return repeated(nest(3, "block", inner), 6);
  },
  "exits from one block": (d) => ({
    unit: (n) => `${touch(d, n)} local.get $zero br_if 0`,
    fuel: 5,
    around: (copies) => `block ${copies} ${never(churn(d.type, d.locals))} end`,
  }),
  "moves on taken edges": (d) => ({
    unit: () =>
      `block local.get $noise br_if 0 ${never(times(d.locals, (n) => `local.get $l${(n + 1) % d.locals} local.set $l${n}`))} end`,
    fuel: 4,
  }),
  "unpredictable branches": () => ({
    unit: (n) => `local.get $noise i32.const ${1 << (n % 6)} i32.and if end`,
    fuel: 4,
  }),
  "empty ifs": () => repeated("local.get $noise if end", 2),
  "calls that zero locals": (d) => {
    const use = times(d.locals, (n) => `local.get $zero local.get $l${n} ${d.type}.store`);
    const locals = times(d.locals, (n) => `(local $l${n} ${d.type})`);
    return repeated("local.get $zero call $zeroing", 6, {
      fields: `(func $zeroing (param $zero i32) ${locals} ${never(churn(d.type, d.locals))} ${never(use)})`,
    });
  },
  "calls of unused locals": (d, { limits }) =>
    repeated("call $unused", 2, {
      fields: `(func $unused (local ${`${d.type} `.repeat(upTo(limits.locals, d.width))}) loop nop end)`,
    }),
  "many functions": (d) => {
    const count = upTo(SHAPE_LIMITS.functions - 8, d.width);
    return {
      unit: (n) => `call $f${n % count}`,
      fuel: 2,
      fields: times(count, (n) => `(func $f${n} (local ${`${d.type} `.repeat(d.locals)}) nop)`),
    };
  },
  "chains of calls": (d, { limits }) => {
    const depth = limits.callDepth - 3;
    const chains = upTo(Math.floor((SHAPE_LIMITS.functions - 8) / depth), d.width);
    const link = (n: number) => `(func $f${n} ${(n + 1) % depth ? `call $f${n + 1}` : ""})`;
    return {
      unit: (n) => `call $f${(n % chains) * depth}`,
      fuel: depth,
      fields: times(chains * depth, link),
    };
  },
  "guarded stores": (d, rules) =>
    repeated(`local.get $zero local.get $value ${d.type}.store offset=${paddingAddress(rules) + 16}`, 3),
  "stalling loads": (_, rules) => {
    const at = paddingAddress(rules) + 16;
    return repeated(`local.get $zero local.get $zero i32.load offset=${at} i32.store8 offset=${at + 1}`, 4);
  },
  "chains of loads": () =>
    repeated("i32.load", 1, { around: (copies) => `local.get $zero ${copies} local.set $zero` }),
  "many globals": (d, { limits }) => {
    const count = upTo(limits.globals - 4, d.width);
    const zero = d.type === "v128" ? "v128.const i64x2 0 0" : `${d.type}.const 0`;
    return {
      unit: (n) => `global.get $g${(n + 1) % count} global.set $g${n % count} local.get $zero br_if 0`,
      fuel: 4,
      around: (copies) => `block ${copies} ${never(churn(d.type, count, "global.set $g"))} end`,
      fields: times(count, (n) => `(global $g${n} (mut ${d.type}) (${zero}))`),
    };
  },
  "canonical NaNs": (_, rules) =>
    repeated("f64.nearest i64.reinterpret_f64 f64.reinterpret_i64 f32.demote_f64 f64.promote_f32", 5, {
      around: (copies) =>
        `local.get $zero local.get $noise f64.convert_i32_u ${copies} f64.store offset=${paddingAddress(rules) + 16}`,
    }),
  "plain arithmetic": () =>
    repeated("local.get $noise i32.mul i32.popcnt", 3, {
      around: (copies) => `local.get $noise ${copies} local.set $noise`,
    }),
} satisfies Record<string, Family>;

export type ShapeName = keyof typeof SHAPES;
