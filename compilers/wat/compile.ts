import { messageOf } from "../../base/errors.js";
import { type Build, failed } from "../build.js";
import { loadWabt, type Wabt } from "./load-wabt.js";

type WabtModule = ReturnType<Wabt["parseWat"]>;

const STANDARD = {
  mutable_globals: true,
  sat_float_to_int: true,
  sign_extension: true,
  simd: true,
  multi_value: true,
  bulk_memory: true,
  reference_types: true,
  annotations: true,
};

/** Far more than is admitted, so that admission gets to say what to use instead. */
const EVERYTHING = {
  ...STANDARD,
  exceptions: true,
  threads: true,
  tail_call: true,
  memory64: true,
  multi_memory: true,
  extended_const: true,
  relaxed_simd: true,
  function_references: true,
  gc: true,
};

/** wabt allocates no room for the zero that ends a C string, so the name brings its own. */
const FILE_NAME = "solution.wat\0";

let loading: Promise<Wabt> | undefined;

async function withModule<T>(open: (wabt: Wabt) => WabtModule, use: (module: WabtModule) => T): Promise<T> {
  loading ??= loadWabt();
  let module: WabtModule | undefined;
  try {
    module = open(await loading);
    return use(module);
  } catch (error) {
    // A trap or an overflow leaves wabt's memory in no known state.
    if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError)
      loading = module = undefined;
    throw error;
  } finally {
    module?.destroy();
  }
}

/** The module exactly as written, with no optimisation. Throws wabt's messages if the text is not valid. */
export function assembleWat(text: string): Promise<Uint8Array> {
  return withModule(
    (wabt) => wabt.parseWat(FILE_NAME, new TextEncoder().encode(text), EVERYTHING),
    (module) => {
      (module.validate as (features: object) => void)(EVERYTHING);
      return module.toBinary({}).buffer;
    },
  );
}

export async function compileWat(text: string): Promise<Build> {
  try {
    return { module: await assembleWat(text) };
  } catch (error) {
    const messages = /^\w+ failed:\n(.*)/s.exec(messageOf(error));
    if (!messages) throw error;
    return failed(messages[1]);
  }
}

/** Text with one instruction a line, which assembles to the same instructions. */
export function disassemble(bytes: Uint8Array): Promise<string> {
  return withModule(
    (wabt) => wabt.readWasm(new Uint8Array(bytes), { readDebugNames: true, ...STANDARD }),
    (module) => {
      module.generateNames();
      module.applyNames();
      return module.toText({ foldExprs: false, inlineExport: true });
    },
  );
}
