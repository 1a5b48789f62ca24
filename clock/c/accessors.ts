import { OPCODES, type Opcode } from "../../wasm/opcodes.js";

const C_TYPES = { i32: "u32", i64: "u64", f32: "f32", f64: "f64", v128: "v128" };

/** wasm2c calls the extending loads by SIMDe's names, and appends a lane. */
function opcodeCalled(name: string): Opcode | undefined {
  const extending = /^([iu])\d+x\d+_(load\d+x\d+)$/.exec(name);
  const wanted = extending
    ? `v128.${extending[2]}_${extending[1] === "i" ? "s" : "u"}`
    : name.replace("_", ".").replace(/(?<=lane)\d+$/, "");
  return OPCODES.find((op) => op.access && op.name === wanted);
}

function accessor(name: string, { name: opName, access, width, params, results }: Opcode): string {
  const bits = 8 * width;
  const lanes = `simde_wasm_i${bits}x${16 / width}`;
  const lane = /lane(\d+)$/.exec(name)?.[1];
  const [type, operand] = [C_TYPES[results[0]] ?? "void", C_TYPES[params[1]]];
  const isVector = opName.startsWith("v128");
  const signedness = opName.endsWith("_s") || isVector ? "s" : "u";
  const stored = width === 16 || opName.startsWith("f") ? (operand ?? type) : `${signedness}${bits}`;
  const head = `ALWAYS_INLINE ${type} ${name}(w2c_m *m, int regions, u64 at${operand ? `, ${operand} value` : ""})`;
  if (access === "store") {
    const part = lane ? `${lanes}_extract_lane(value, ${lane})` : "value";
    return `${head} {\n  ${stored} x = ${width < 16 ? `(${stored})` : ""}${part};\n  store(m, regions, at, &x, ${width});\n}`;
  }
  const loaded = (): string => {
    if (width === 16) return "x";
    if (!isVector) return `(${type})x`;
    if (lane) return `${lanes}_replace_lane(value, ${lane}, x)`;
    if (opName.endsWith("splat")) return `${lanes}_splat(x)`;
    const low = `${lanes}_make(x${", 0".repeat(16 / width - 1)})`;
    const [, to, sign, from, count] = /^(([iu])\w+)_load(\d+)x(\d+)$/.exec(name) ?? [];
    return to ? `simde_wasm_${to}_extend_low_${sign}${from}x${2 * Number(count)}(${low})` : low;
  };
  return `${head} {\n  ${stored} x;\n  load(m, regions, at, &x, ${width});\n  return ${loaded()};\n}`;
}

/** The loads and stores that these functions call, in terms of `load` and `store` in memory.c. */
export function accessorsFor(functions: string): string {
  const names = new Set(functions.match(/\w+(?=\(instance, )/g));
  return [...names]
    .sort()
    .flatMap((name) => {
      const op = opcodeCalled(name);
      return op ? accessor(name, op) : [];
    })
    .join("\n");
}
