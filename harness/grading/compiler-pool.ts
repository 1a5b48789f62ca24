import pLimit, { type LimitFunction } from "p-limit";
import { MachineError } from "../../base/errors.js";
import { type Compilation, Compiler } from "../../compilers/compiler.js";
import type { Source } from "../../compilers/source.js";
import type { SourceMap } from "../../compilers/source-map.js";
import type { Rules } from "../../rules/rules.js";
import type { Program } from "../../wasm/program.js";

/** Loading a compiler again takes about this long, so a compile that nobody waits for may go on as long. */
const GRACE_MS = 5000;

/** Several compilers as one. Each job has one to itself, and so can be ended without harm to another. */
export class CompilerPool extends Compiler {
  readonly #all: Compiler[];
  /** The last to come back is lent first, so no more are loaded than were ever busy together. */
  readonly #free: Compiler[];
  readonly #slot: LimitFunction;
  #isClosed = false;

  constructor(size: number, cache: string | null) {
    super({ cache });
    this.#all = Array.from({ length: size }, () => new Compiler({ cache }));
    this.#free = [...this.#all];
    this.#slot = pLimit(size);
  }

  lend<T>(work: (compiler: Compiler) => Promise<T>, signal?: AbortSignal): Promise<T> {
    return this.#slot(async () => {
      signal?.throwIfAborted();
      if (this.#isClosed) throw new MachineError("The compilers were closed before this compile began.");
      const compiler = this.#free.pop() as Compiler;
      let timer: NodeJS.Timeout | undefined;
      const endSoon = () => {
        timer = setTimeout(() => compiler.close(), GRACE_MS);
      };
      signal?.addEventListener("abort", endSoon);
      try {
        return await work(compiler);
      } finally {
        signal?.removeEventListener("abort", endSoon);
        clearTimeout(timer);
        this.#free.push(compiler);
      }
    });
  }

  override compile(source: Source, rules: Rules): Promise<Compilation> {
    return this.lend((compiler) => compiler.compile(source, rules));
  }

  override sourceMap(source: Source, program: Program): Promise<SourceMap> {
    return this.lend((compiler) => compiler.sourceMap(source, program));
  }

  override close(): void {
    this.#isClosed = true;
    for (const compiler of this.#all) compiler.close();
  }
}
