import { Cache, defaultCacheFolder } from "../base/cache.js";
import { sha256 } from "../base/hash.js";
import { manifest } from "../base/package.js";
import type { Rules } from "../rules/rules.js";
import { oracleLimits } from "../wasm/limits.js";
import type { Program } from "../wasm/program.js";
import { readModule } from "../wasm/read-module.js";
import { COMPILE_SECONDS } from "./build.js";
import type { Toolchain } from "./language.js";
import { EXTENSIONS, LANGUAGES, type TextLanguage } from "./languages.js";
import { CompilerProcess } from "./process/compiler-process.js";
import { decodeText, type Source } from "./source.js";
import type { SourceMap } from "./source-map.js";

export type Compilation =
  { module: Uint8Array; toolchain: string } | { reason: string; toolchain: string; timedOut?: true };

export interface CompilerOptions {
  /** The cache's folder, or null for none. */
  cache?: string | null;
  /** The limit on one compile. */
  seconds?: number;
  /** Share a compiler that stays loaded between commands. For the edit-grade loop, never for recording a run. */
  warm?: boolean;
}

/**
 * Turns sources into modules, without judging them. A module depends on the decoded text, the rules and the
 * toolchain alone. A fault of the source is a `reason`; a fault of the machine, such as a missing clang, is thrown.
 */
export class Compiler {
  readonly #cache: Cache;
  readonly #seconds: number;
  readonly #process: CompilerProcess;
  #closing = new AbortController();

  constructor({
    cache = defaultCacheFolder(),
    seconds = COMPILE_SECONDS,
    warm = false,
  }: CompilerOptions = {}) {
    this.#cache = new Cache(cache, "modules");
    this.#seconds = seconds;
    this.#process = new CompilerProcess(warm);
  }

  async compile({ language, name, bytes }: Source, { layout }: Rules): Promise<Compilation> {
    if (language === "wasm") return { module: bytes, toolchain: "none" };
    const text = decodeText(bytes);
    const { name: toolchain, build } = this.#toolchainFor(language);
    const key = JSON.stringify([
      manifest.version,
      LANGUAGES[language].flags(layout),
      toolchain,
      sha256(text),
    ]);
    const cached = this.#cache.get(key);
    if (cached) return { module: new Uint8Array(cached), toolchain };

    const result = await build(text, { layout, debug: false });
    if ("reason" in result) {
      const place = new RegExp(`^solution\\${EXTENSIONS[language]}:`, "gm");
      return { ...result, reason: result.reason.replace(place, () => `${name}:`), toolchain };
    }
    this.#cache.put(key, result.module);
    return { module: new Uint8Array(result.module), toolchain };
  }

  /** The source line of each instruction of `program`, which was compiled from `source`. Empty for a .wasm file. */
  async sourceMap({ language, bytes }: Source, program: Program): Promise<SourceMap> {
    const { mapFromTwin, NO_SOURCE_MAP } = await import("./source-map.js");
    if (language === "wasm") return NO_SOURCE_MAP;
    const { mapLines } = LANGUAGES[language];
    if (mapLines) return mapLines(program, decodeText(bytes));
    const twin = await this.#toolchainFor(language).build(decodeText(bytes), {
      layout: program.rules.layout,
      debug: true,
    });
    if ("reason" in twin || !twin.debug) return NO_SOURCE_MAP;
    return mapFromTwin(
      program,
      readModule(twin.module, program.rules, oracleLimits(program.rules)),
      twin.debug,
    );
  }

  /** Ends the processes that it started, but for a warm one. Compiles still under way fail. */
  close(): void {
    this.#process.close();
    this.#closing.abort();
    this.#closing = new AbortController();
  }

  #toolchainFor(language: TextLanguage): Toolchain {
    const seconds = this.#seconds;
    return LANGUAGES[language].toolchain({
      cache: this.#cache,
      seconds,
      signal: this.#closing.signal,
      bundled: (text, target) => this.#process.run({ language, text, seconds, ...target }),
    });
  }
}
