import { Cache } from "../base/cache.js";
import { messageOf } from "../base/errors.js";
import { manifest } from "../base/package.js";
import { findClang } from "../compilers/c/find-clang.js";
import { findRustc } from "../compilers/rust/find-rustc.js";
import type { Adapter } from "./adapter.js";
import { credentialsOf } from "./credentials.js";
import { versionOf } from "./installed-cli.js";
import { ADAPTERS } from "./registry.js";
import { findBubblewrap } from "./sandbox/bubblewrap.js";

/** One thing that jbench can use. `detail` says what was found, or how to get it, and never holds a key. */
export interface Finding {
  kind: "compiler" | "sandbox" | "agent" | "key" | "login";
  name: string;
  ok: boolean;
  detail: string;
}

async function attempt(
  kind: Finding["kind"],
  name: string,
  find: () => string | Promise<string>,
): Promise<Finding> {
  try {
    return { kind, name, ok: true, detail: await find() };
  } catch (error) {
    return { kind, name, ok: false, detail: messageOf(error) };
  }
}

function sandbox(): Finding {
  const found = findBubblewrap();
  return {
    kind: "sandbox",
    name: "bubblewrap",
    ok: "path" in found,
    detail: "path" in found ? found.path : found.problem,
  };
}

async function describeCli({ cli }: Adapter): Promise<string> {
  if (!cli) return "built in";
  const version = await versionOf(cli);
  return version === cli.tested ? version : `${version} (jbench is tested with ${cli.tested})`;
}

function key(agent: string, adapter: Adapter): Finding[] {
  const names = adapter.keys?.({ agent }) ?? [];
  if (names.length === 0) return [];
  const set = names.filter((name) => process.env[name]);
  const detail = set.length > 0 ? set.join(", ") : `Set ${names.join(" or ")}.`;
  return [{ kind: "key", name: agent, ok: set.length > 0, detail }];
}

function login(agent: string, adapter: Adapter): Finding[] {
  if (!adapter.login) return [];
  const found = credentialsOf(adapter, { agent, login: true });
  const ok = found.kind !== "missing";
  return [{ kind: "login", name: agent, ok, detail: ok ? "Use it with --login." : found.advice }];
}

/** Looks only at this machine: it makes no connection, so it cannot tell whether a key is accepted. */
export async function examine(): Promise<Finding[]> {
  const { assemblyscript, wabt } = manifest.dependencies;
  const adapters = Object.entries(ADAPTERS);
  return Promise.all([
    attempt("compiler", "AssemblyScript", () => `${assemblyscript}, built in`),
    attempt("compiler", "WAT", () => `wabt ${wabt}, built in`),
    attempt("compiler", "C", () => findClang(new Cache(null, "")).version),
    attempt("compiler", "Rust", () => findRustc(new Cache(null, "")).version),
    sandbox(),
    ...adapters.map(([name, adapter]) => attempt("agent", name, () => describeCli(adapter))),
    ...adapters.flatMap(([name, adapter]) => key(name, adapter)),
    ...adapters.flatMap(([name, adapter]) => login(name, adapter)),
  ]);
}
