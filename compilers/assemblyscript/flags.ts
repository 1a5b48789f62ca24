import type { Layout } from "../../rules/rules.js";
import { words } from "../language.js";

export const flags = ({ dataStart }: Layout): string[] =>
  words(`
    -O3 --runtime stub --enable simd --noAssert --use abort= --uncheckedBehavior always --memoryBase ${dataStart}`);
