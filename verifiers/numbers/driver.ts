import type { Abi } from "../../wasm/abi.js";
import { asm, type Code } from "../../wasm/assembler.js";
import { embed, type Mode } from "../../wasm/embed.js";
import { ModuleBuilder, Scope, type Variable } from "../../wasm/module-builder.js";
import { innerPage, lastPage } from "../../wasm/page.js";
import type { AttachProbe } from "../../wasm/probe.js";
import type { Program } from "../../wasm/program.js";

/** The engine swaps in optimised code only between calls, so work is done in chunks of this many inputs. */
export const CHUNK_INPUTS = 2 ** 13;

const CANONICAL_NAN = 0x7fc00000;
const MAX_RECORD_BYTES = 33;
const DIFFERS = -1;

export interface DriverOptions {
  abi: Abi;
  subject: Program;
  reference: Program;
  referenceIsOracle: boolean;
  mode: Mode;
  /** Whether a chunk is consecutive inputs, or is read from `inputs`. */
  feed: "range" | "list";
  /** Watches the subject. Only for a list. */
  probe?: AttachProbe;
  /** Keep each output in `records`, as a length byte and its bytes. */
  keepOutputs?: boolean;
}

/** One module that runs a subject and a reference side by side, over a chunk of a number task's inputs. */
export class Driver {
  readonly memory: ArrayBuffer;
  readonly inputs: Uint32Array;
  /** The class of each input, for the probe. */
  readonly groups: Uint8Array;
  /** The outputs of the last chunk that agreed. */
  records: Uint8Array = new Uint8Array();
  readonly #recordsAt: number;
  readonly #run: (first: number, end: number) => number;

  constructor(options: DriverOptions) {
    const { abi, mode, feed, keepOutputs } = options;
    const builder = new ModuleBuilder();
    const inputsAt = builder.reserve(4 * CHUNK_INPUTS);
    const groupsAt = builder.reserve(CHUNK_INPUTS);
    // Half of 4 KiB apart from the subject's, so that the two outputs do not share a cache set.
    builder.reserve(2048);
    const referencePage = innerPage(builder, { forOracle: options.referenceIsOracle });
    this.#recordsAt = builder.reserve(keepOutputs ? MAX_RECORD_BYTES * CHUNK_INPUTS : 0);
    const probe = options.probe?.(builder);
    const subjectPage = lastPage(builder);

    const scope = new Scope({ params: ["i32", "i32"], results: ["i32"] });
    const [cursor, end] = scope.params;
    const [input, expected, actual, recorded] = Array.from({ length: 4 }, () => scope.local("i32"));
    const reference = embed(builder, scope, options.reference, input.get, {
      abi,
      mode,
      page: referencePage,
    });
    const subject = embed(builder, scope, options.subject, input.get, {
      abi,
      mode,
      page: subjectPage,
      probe,
    });
    const [expectedAt, actualAt] = [referencePage, subjectPage].map(
      ({ base }) => base + abi.memory.output.start,
    );

    const body = asm`
      ${reference.setUp} ${subject.setUp}
      loop
        ${cursor.get} ${feed === "list" ? asm`i32.const 2 i32.shl i32.load ${inputsAt}` : []} ${input.set}
        ${probe?.beforeCall(asm`${cursor.get} i32.load8_u ${groupsAt}`) ?? []}
        ${reference.call} ${expected.set}
        ${subject.call} ${actual.set}
        ${compareResults(abi, expected, actual)}
        ${abi.takesOut ? compareText(expectedAt, actualAt, expected) : []}
        ${keepOutputs ? record(abi, actual, actualAt, recorded, this.#recordsAt) : []}
        ${cursor.get} i32.const 1 i32.add ${cursor.tee} ${end.get} i32.ne br_if 0
      end
      ${recorded.get}`;
    builder.addFunction(scope, body, "run");

    const exports = builder.instantiate<{ run(first: number, end: number): number }>();
    this.memory = exports.memory.buffer;
    this.inputs = new Uint32Array(this.memory, inputsAt, CHUNK_INPUTS);
    this.groups = new Uint8Array(this.memory, groupsAt, CHUNK_INPUTS);
    this.#run = exports.run;
  }

  /**
   * Whether both ran without a fault and agreed on all `count` inputs (1 to CHUNK_INPUTS) from `first`, which
   * is 0 for a list. It does not say where they did not: the caller finds that with a GuardedProgram.
   */
  agree(first: number, count: number): boolean {
    try {
      const recorded = this.#run(first, first + count);
      if (recorded > 0) this.records = new Uint8Array(this.memory, this.#recordsAt, recorded);
      return recorded !== DIFFERS;
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) return false;
      throw error;
    }
  }
}

const fail = asm`i32.const ${DIFFERS} return`;

function isNan(bits: Variable): Code {
  return asm`${bits.get} i32.const 0x7fffffff i32.and i32.const 0x7f800000 i32.gt_u`;
}

function compareResults(abi: Abi, expected: Variable, actual: Variable): Code {
  const unlessBothNan = asm`${isNan(expected)} ${isNan(actual)} i32.and i32.eqz if ${fail} end`;
  return asm`${expected.get} ${actual.get} i32.ne if ${abi.returns === "f32" ? unlessBothNan : fail} end`;
}

/** The two 32-byte buffers must agree on their first `length` bytes. No length over 32 can pass. */
function compareText(expectedAt: number, actualAt: number, length: Variable): Code {
  const equalBytes = (from: number) => asm`
    i32.const 0 v128.load ${expectedAt + from} i32.const 0 v128.load ${actualAt + from} i8x16.eq i8x16.bitmask`;
  const tooFew = asm`i32.const -1 i32.xor i32.ctz ${length.get} i32.lt_u`;
  return asm`
    ${equalBytes(0)} ${tooFew} if
      ${equalBytes(0)} ${equalBytes(16)} i32.const 16 i32.shl i32.or ${tooFew} if ${fail} end
    end`;
}

function record(abi: Abi, result: Variable, outputAt: number, recorded: Variable, recordsAt: number): Code {
  const length = abi.takesOut ? result.get : asm`i32.const 4`;
  const bits =
    abi.returns === "f32"
      ? asm`i32.const ${CANONICAL_NAN} ${result.get} ${isNan(result)} select`
      : result.get;
  const copy = (from: number) =>
    asm`${recorded.get} i32.const 0 v128.load ${outputAt + from} v128.store ${recordsAt + 1 + from}`;
  return asm`
    ${recorded.get} ${length} i32.store8 ${recordsAt}
    ${abi.takesOut ? [copy(0), copy(16)] : asm`${recorded.get} ${bits} i32.store ${recordsAt + 1}`}
    ${recorded.get} ${length} i32.add i32.const 1 i32.add ${recorded.set}`;
}
