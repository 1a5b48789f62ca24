import type { Abi, ByteRange } from "../../wasm/abi.js";
import { PAGE_BYTES } from "../../wasm/limits.js";

/** The page in Markdown, for TASK.md. `uses` says what the task's two buffers hold. */
export function memoryTable({ rules, memory }: Abi, uses: { input?: string; output: string }): string {
  const { scratch, input, output, unreadable } = memory;
  const { dataStart } = rules.layout;
  const gap = (start: number, end: number): Row =>
    unreadable.some((range) => range.start === start)
      ? [{ start, end }, "Nothing.", "wrong", "wrong"]
      : [{ start, end }, "Nothing; they read as 0.", "allowed", "wrong"];
  const between: Row[] = uses.input
    ? [gap(scratch.end, input.start), [input, uses.input, "allowed", "wrong"], gap(input.end, output.start)]
    : [gap(scratch.end, output.start)];
  const rows: Row[] = [
    [scratch, "Scratch, and C's stack.", "allowed", "allowed"],
    ...between,
    [output, uses.output, "allowed", "allowed"],
    gap(output.end, dataStart),
    [{ start: dataStart, end: PAGE_BYTES }, "Your constant data.", "allowed", "wrong"],
  ];
  const lines = rows
    .filter(([{ start, end }]) => start < end)
    .map(([{ start, end }, ...cells]) => `| ${start} to ${end - 1} | ${cells.join(" | ")} |`);
  return ["| Bytes | Use | Loads | Stores |", "|---|---|---|---|", ...lines].join("\n");
}

type Row = [bytes: ByteRange, use: string, loads: string, stores: string];
