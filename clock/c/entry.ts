import type { Definition } from "../../tasks/machinery/kinds.js";
import type { Abi } from "../../wasm/abi.js";
import { inputBytesOf, outputBytesOf } from "../workload.js";

/** What a string's last window is filled with, and how many bytes of output each such token gives. */
export interface Padding {
  bytes: Uint8Array;
  outputBytes: number;
}

/** The one function that a file defines. */
export interface Entry {
  prototype: string;
  /** What it reads, writes and returns. */
  contract: string[];
  body: string;
  /** The function in one form for every kind, as the body of `ptrdiff_t call(in, length, out, capacity)`. */
  uniformCall: string;
}

type NumberShape = Pick<Extract<Definition, { kind: "number" }>, "kind" | "domainBits">;

/** What the function's form depends on, besides the ABI. */
export type Shape = NumberShape | { kind: "block" } | { kind: "string"; padding?: Padding };

function numberEntry(name: string, abi: Abi, { domainBits }: NumberShape): Entry {
  const input = abi.input === "f32" ? "float" : "uint32_t";
  const result = abi.takesOut ? "size_t" : abi.returns === "f32" ? "float" : "uint32_t";
  const bytes = outputBytesOf(abi);
  const read = `${input} x;\n  (void)length, (void)capacity;\n  memcpy(&x, in, 4);`;
  return {
    prototype: `${result} ${name}(${input} x${abi.takesOut ? ", char *out" : ""})`,
    contract: [
      abi.takesOut
        ? `May write and read back ${bytes} bytes at out, and returns the text's length. The text ends in no zero.`
        : "Reads and writes no memory of the caller's.",
      ...(domainBits < 32 ? [`Only the low ${domainBits} bits of x are used.`] : []),
    ],
    body: `${abi.takesOut ? "" : "u8 out[OUTPUT_BYTES];\n  "}u32 bits;
  NEW_INSTANCE(m, table, out);
  memcpy(&bits, &x, 4);
  start_call(&m);
  bits = run(&m, bits & 0x${(2 ** domainBits - 1).toString(16)}u);
  ${result === "float" ? "float result;\n  memcpy(&result, &bits, 4);\n  return result;" : "return bits;"}`,
    uniformCall: abi.takesOut
      ? `${read}\n  return (ptrdiff_t)${name}(x, (char *)out);`
      : `${read}\n  ${result} result = ${name}(x);\n  memcpy(out, &result, 4);\n  return 4;`,
  };
}

function blockEntry(name: string, abi: Abi): Entry {
  return {
    prototype: `void ${name}(const void *in, void *out)`,
    contract: [
      `Reads ${inputBytesOf(abi)} bytes at in, and writes ${outputBytesOf(abi)} at out. The two may overlap.`,
    ],
    body: `u8 copy[INPUT_BYTES];
  if (UNLIKELY((uintptr_t)in - (uintptr_t)out + (INPUT_BYTES - 1) < INPUT_BYTES + OUTPUT_BYTES - 1))
    in = memcpy(copy, in, INPUT_BYTES);
  NEW_INSTANCE(m, in, out);
  start_call(&m);
  run(&m, 0);`,
    uniformCall: `(void)length, (void)capacity;\n  ${name}(in, out);\n  return ${outputBytesOf(abi)};`,
  };
}

/** Steps work in the caller's buffers, except within a window of the input's end or a step's reach of the output's. */
function stringEntry(name: string, abi: Abi, padding?: Padding): Entry {
  const unit = padding?.bytes.length ?? 1;
  const filler = [...(padding?.bytes ?? [0])];
  const fill = Array.from({ length: inputBytesOf(abi) }, (_, n) => filler[n % unit]);
  return {
    prototype: `ptrdiff_t ${name}(const void *in, size_t length, void *out, size_t capacity)`,
    contract: [
      "Reads length bytes at in, and may write and read back any of the capacity bytes at out. They must not overlap.",
      "Returns the output's length, or -1 if the input is invalid, or -2 if the output does not fit before that is known.",
      `The output's own length is capacity enough; ${outputBytesOf(abi)} bytes more are faster.`,
    ],
    body: `static const u8 filler[INPUT_BYTES] = {${fill.join(",")}};
  u8 tail[2 * INPUT_BYTES], spare[OUTPUT_BYTES];
  size_t left = length, done = 0, last_in_place = INPUT_BYTES;
  NEW_INSTANCE(m, in, out);${unit > 1 ? `\n  if (length % ${unit} != 0) return -1;` : ""}
  while (left > 0) {
    if (UNLIKELY(left < last_in_place)) {
      /* The string's end goes to the middle of tail, by copies of fixed lengths where there is enough input. */
      if (length >= INPUT_BYTES) memcpy(tail, m.in + left - INPUT_BYTES, INPUT_BYTES);
      else memcpy(tail + INPUT_BYTES - left, m.in, left);
      memcpy(tail + INPUT_BYTES, filler, INPUT_BYTES);
      m.in = tail + INPUT_BYTES - left;
      last_in_place = 0;
    }
    int is_tight = capacity - done < OUTPUT_BYTES;
    m.out = UNLIKELY(is_tight) ? spare : (u8 *)out + done;
    start_call(&m);
    u32 result = run(&m, left > INPUT_BYTES ? INPUT_BYTES + 1 : (u32)left);
    if (UNLIKELY(result >> 31)) return -1;
    size_t consumed = result & 255, written = result >> 8;
    if (UNLIKELY(written > USUAL_OUTPUT_BYTES)) clear_the_rest(&scratch, m.out);${
      padding
        ? `
    if (UNLIKELY(consumed > left)) {
      /* The output of consumed padding is taken off again. */
      written -= (consumed - left) / ${unit} * ${padding.outputBytes};
      consumed = left;
    }`
        : ""
    }
    if (UNLIKELY(is_tight) && written > 0) {
      if (written > capacity - done) return -2;
      memcpy((u8 *)out + done, spare, written);
    }
    m.in += consumed;
    left -= consumed;
    done += written;
  }
  return (ptrdiff_t)done;`,
    uniformCall: `return ${name}(in, length, out, capacity);`,
  };
}

export function entryOf(name: string, abi: Abi, shape: Shape): Entry {
  if (shape.kind === "number") return numberEntry(name, abi, shape);
  return shape.kind === "block" ? blockEntry(name, abi) : stringEntry(name, abi, shape.padding);
}
