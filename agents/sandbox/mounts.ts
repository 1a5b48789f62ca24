import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { defaultCacheFolder } from "../../base/cache.js";
import { manifest, packageFile } from "../../base/package.js";
import { findClang } from "../../compilers/c/find-clang.js";
import { findRustc } from "../../compilers/rust/find-rustc.js";
import { ifInstalled } from "../../compilers/system/find-program.js";
import { AGENT_CODE, partsWithGivens } from "../../harness/agent/package-view.js";
import type { Launch, Place } from "../../harness/agent/sandbox.js";
import { findProgram, isInside, variables } from "../programs.js";
import { CERTIFICATE_VARIABLES } from "./environment.js";

const SYSTEM = "/usr /bin /sbin /lib /lib32 /lib64 /nix/store /home/linuxbrew/.linuxbrew".split(" ");
/** Only what programs need to run: the rest of /etc holds the machine's secrets and CLIs' managed settings. */
const SETTINGS = [
  "alternatives ld.so.cache ld.so.conf ld.so.conf.d localtime os-release profile",
  "hosts nsswitch.conf resolv.conf protocols services",
  "ca-certificates pki/ca-trust pki/tls/certs pki/tls/cert.pem ssl/certs ssl/cert.pem ssl/openssl.cnf",
].flatMap((names) => names.split(" ").map((name) => `/etc/${name}`));

/** The node_modules folders in which the file's imports may be found. */
function moduleFolders(path: string): string[] {
  const parent = dirname(path);
  if (parent === path) return [];
  return [...(basename(parent) === "node_modules" ? [parent] : []), ...moduleFolders(parent)];
}

/** A program with what it loads: its fellow packages, or the libraries of its prefix. */
function installation(program: string | undefined): string[] {
  if (!program) return [];
  const real = realpathSync(program);
  const packages = moduleFolders(real);
  if (packages.length > 0) return [program, ...packages];
  return [program, ...(basename(dirname(real)) === "bin" ? [join(real, "../../lib")] : [])];
}

function jbenchFiles({ withoutGiven }: Place): string[] {
  const parts = ["package.json", "node_modules", ...AGENT_CODE, ...(withoutGiven ? [] : partsWithGivens())];
  return [...parts.map((name) => packageFile(name)), ...moduleFolders(packageFile())];
}

/** This jbench, and the others that npm may have put among the visible folders. */
function jbenchInstallations(visible: string[]): string[] {
  const program = findProgram(manifest.name);
  const ofProgram = program && /^(.*)\/dist\/cli\/main\.js$/.exec(realpathSync(program))?.[1];
  const places = ["", "node_modules", "lib/node_modules", "local/lib/node_modules"];
  const others = visible.flatMap((folder) => places.map((place) => join(folder, place, manifest.name)));
  return [packageFile(), ofProgram || [], others].flat().filter((root) => existsSync(join(root, "dist/cli")));
}

interface Mount {
  path: string;
  args: string[];
}

/**
 * The arguments that build the sandbox's file system. Nothing is there unless it is listed here. Everything
 * keeps its real path, and a name that is a link stays one, so that programs find the files beside them.
 */
export function mountArguments(launch: Launch, place: Place): string[] {
  const [clang, rustc] = [ifInstalled(findClang), ifInstalled(findRustc)];
  const wanted = [
    ...SYSTEM,
    ...SETTINGS,
    ...jbenchFiles(place),
    ...installation(process.execPath),
    ...installation(findProgram(launch.program)),
    ...(clang ? [...installation(clang.compiler), ...installation(clang.linker), clang.headers] : []),
    ...(rustc ? [rustc.compiler, rustc.libraries] : []),
    ...Object.values(variables(CERTIFICATE_VARIABLES)),
    ...(launch.readable ?? []),
  ].filter((path) => existsSync(path));
  const { shared } = launch;
  const writable = [place.workspace, place.home, ...(shared && !shared.pinned ? [dirname(shared.file)] : [])];
  const real = (paths: string[]) => [...new Set(paths.filter(existsSync).map((path) => realpathSync(path)))];

  const withheld = place.withoutGiven ? real(jbenchInstallations(wanted)) : [];
  const readOnly = real(wanted).filter((path) => !withheld.includes(path));
  const holdersOf = (path: string) => readOnly.filter((folder) => folder !== path && isInside(path, folder));
  const closed = [homedir(), defaultCacheFolder(), dirname(place.home), ...(place.hidden ?? []), ...withheld];
  const hidden = real(closed).filter((path) => holdersOf(path).length > 0);
  const isCovered = (path: string) =>
    holdersOf(path).some(
      (holder) => !hidden.some((folder) => isInside(path, folder) && isInside(folder, holder)),
    );
  const links = new Map([...wanted, ...writable].flatMap(linksOnTheWayTo));

  const mounts: Mount[] = [
    ...hidden.map((path) => ({ path, args: ["--tmpfs", path] })),
    ...readOnly.filter((path) => !isCovered(path)).map((path) => ({ path, args: ["--ro-bind", path, path] })),
    ...(place.withoutGiven ? [{ path: packageFile("tasks"), args: ["--dir", packageFile("tasks")] }] : []),
    ...real(writable).map((path) => ({ path, args: ["--bind", path, path] })),
    ...[...links]
      .filter(([path]) => !isCovered(path) && !real(writable).some((folder) => isInside(path, folder)))
      .map(([path, target]) => ({ path, args: ["--symlink", target, path] })),
  ];
  // A folder is mounted before whatever lies inside it.
  return mounts.toSorted((a, b) => a.path.length - b.path.length).flatMap(({ args }) => args);
}

/** Each link that is followed in resolving a path: where it really lies, and its text. */
function linksOnTheWayTo(path: string): [string, string][] {
  const parent = dirname(path);
  if (parent === path) return [];
  const here = join(realpathSync(parent), basename(path));
  if (!lstatSync(here).isSymbolicLink()) return linksOnTheWayTo(parent);
  const target = readlinkSync(here);
  const next = target.startsWith("/") ? target : join(dirname(here), target);
  return [...linksOnTheWayTo(parent), [here, target], ...(existsSync(next) ? linksOnTheWayTo(next) : [])];
}
