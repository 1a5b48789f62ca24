import { Cache } from "../base/cache.js";
import { findClang } from "../compilers/c/find-clang.js";
import { hasSystemProgram } from "./system-program.js";

function isInstalled(): boolean {
  try {
    findClang(new Cache(null, ""));
    return true;
  } catch {
    return false;
  }
}

export const hasClang = hasSystemProgram("clang", isInstalled());
