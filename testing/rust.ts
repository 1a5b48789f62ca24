import { findRustc } from "../compilers/rust/find-rustc.js";
import { ifInstalled } from "../compilers/system/find-program.js";
import { hasSystemProgram } from "./system-program.js";

export const hasRustc = hasSystemProgram("rustc for WebAssembly", ifInstalled(findRustc) !== undefined);
