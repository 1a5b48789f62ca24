import { OPCODES } from "../../wasm/opcodes.js";
import type { Instruction, Program } from "../../wasm/program.js";
import { NO_SOURCE_MAP, type SourceMap } from "../source-map.js";

/** A word, or a list in parentheses, whose `word` is its first. */
interface Node {
  word: string;
  line: number;
  items?: Node[];
  closingLine?: number;
}

const OPCODE_NAMES = new Set(OPCODES.map(({ name }) => name));
const TOKEN = /\n|\(;|;;[^\n]*|[()]|(?:[^\s();"]|"(?:[^"\\]|\\.)*")+/g;
const INSIDE_COMMENT = /\n|\(;|;\)/g;

function parse(text: string): Node[] {
  const open: Node[] = [{ word: "", line: 1, items: [] }];
  let [line, position, commentDepth] = [1, 0, 0];
  for (;;) {
    const pattern = commentDepth ? INSIDE_COMMENT : TOKEN;
    pattern.lastIndex = position;
    const token = pattern.exec(text)?.[0];
    if (token === undefined) return open[0].items as Node[];
    position = pattern.lastIndex;
    const list = open[open.length - 1];
    if (token === "\n") line++;
    else if (token === "(;") commentDepth++;
    else if (token === ";)") commentDepth--;
    else if (token === "(") {
      open.push({ word: "", line, items: [] });
      list.items?.push(open[open.length - 1]);
    } else if (token === ")") (open.pop() as Node).closingLine = line;
    else if (token.startsWith(";;")) continue;
    else if (list.word) list.items?.push({ word: token, line });
    else Object.assign(list, { word: token, line });
  }
}

/** The instructions in the order of the binary: a folded one comes after its operands. */
function unfold(nodes: readonly Node[], into: Node[]): void {
  for (const node of nodes) {
    const { word, items = [] } = node;
    if (!OPCODE_NAMES.has(word)) continue;
    if (!node.items || !["block", "loop", "if", "else"].includes(word)) {
      unfold(items, into);
      into.push(node);
      continue;
    }
    const then = word === "if" ? items.findIndex((item) => item.word === "then") : -1;
    unfold(items.slice(0, Math.max(then, 0)), into);
    into.push(node);
    unfold([...(items[then]?.items ?? []), ...items.slice(then + 1)], into);
    if (word !== "else") into.push({ word: "end", line: node.closingLine as number });
  }
}

/** wabt keeps no lines, so they are read from the `text` that it assembled, and matched with `program` by name. */
export function mapWat(program: Program, text: string): SourceMap {
  const fields = parse(text).flatMap((node) => (node.word === "module" ? (node.items ?? []) : [node]));
  const functions = fields.filter(({ word }) => word === "func");
  if (functions.length !== program.functions.length) return NO_SOURCE_MAP;

  const lines = new Map<Instruction, number>();
  for (const [index, { items = [], closingLine }] of functions.entries()) {
    const written: Node[] = [];
    unfold(items, written);
    written.push({ word: "end", line: closingLine as number });
    let next = 0;
    for (const instruction of program.functions[index].body) {
      const { name } = instruction.op;
      // wabt drops an empty `else`, both when it assembles and when it prints.
      if (name === "else" && written[next]?.word === "end") {
        lines.set(instruction, written[next].line);
        continue;
      }
      if (name === "end" && written[next]?.word === "else") next++;
      if (written[next]?.word !== name) return NO_SOURCE_MAP;
      lines.set(instruction, written[next++].line);
    }
  }
  return { names: functions.map(({ items }) => /^\$(.+)/.exec(items?.[0]?.word ?? "")?.[1] ?? null), lines };
}
