import { findClang } from "../compilers/c/find-clang.js";
import { ifInstalled } from "../compilers/system/find-program.js";
import { hasSystemProgram } from "./system-program.js";

export const hasClang = hasSystemProgram("clang", ifInstalled(findClang) !== undefined);
