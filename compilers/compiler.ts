import { Cache, defaultCacheFolder } from "../base/cache.js";
import { sha256 } from "../base/hash.js";
import { manifest } from "../base/package.js";
import type { Rules } from "../rules/rules.js";
import { oracleLimits } from "../wasm/limits.js";
import type { Program } from "../wasm/program.js";
import { readModule } from "../wasm/read-module.js";
import { type Build, COMPILE_SECONDS, TABLES_EXPORT } from "./build.js";
import type { Toolchain } from "./language.js";
import { EXTENSIONS, LANGUAGES, type Language, type TextLanguage } from "./languages.js";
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

  async compile({ language, name, bytes }: Source, rules: Rules): Promise<Compilation> {
    if (language === "wasm") return { ...(await withTables(language, bytes, rules)), toolchain: "none" };
    const { version, layout } = rules;
    const text = decodeText(bytes);
    const { name: toolchain, build } = this.#toolchainFor(language);
    const flags = LANGUAGES[language].flags(layout);
    const key = JSON.stringify([manifest.version, version, layout, flags, toolchain, sha256(text)]);
    const cached = this.#cache.get(key);
    if (cached) return { module: new Uint8Array(cached), toolchain };

    const built = await build(text, { layout, debug: false });
    const result = "reason" in built ? built : await withTables(language, built.module, rules);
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
    const [text, { rules }, { mapLines }] = [decodeText(bytes), program, LANGUAGES[language]];
    if (mapLines && !mayBuildTables(language, Buffer.from(text), rules)) return mapLines(program, text);
    const built = await this.#toolchainFor(language).build(text, { layout: rules.layout, debug: true });
    if ("reason" in built) return NO_SOURCE_MAP;
    const twin = readModule(built.module, rules, oracleLimits(rules));
    const mapOf = (mapped: Program) =>
      mapLines?.(mapped, text) ?? (built.debug ? mapFromTwin(mapped, twin, built.debug) : NO_SOURCE_MAP);
    const { builderOf, mapAfterTables } = await import("./tables/build-tables.js");
    return builderOf(built.module) === undefined
      ? mapOf(program)
      : mapAfterTables(program, twin, await mapOf(twin));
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

/** Rules 1 promised that WAT and ready modules are scored as written. */
export function buildsTables(language: Language, { version }: Rules): boolean {
  return version > 1 || !["wat", "wasm"].includes(language);
}

/** A quick look at a text or a module, so that most builds never load the code for tables. */
function mayBuildTables(language: Language, content: Uint8Array, rules: Rules): boolean {
  return buildsTables(language, rules) && Buffer.from(content).includes(TABLES_EXPORT);
}

async function withTables(language: Language, module: Uint8Array, rules: Rules): Promise<Build> {
  if (!mayBuildTables(language, module, rules)) return { module };
  return (await import("./tables/build-tables.js")).buildTables(module, rules);
}
