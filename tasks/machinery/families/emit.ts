import { times } from "./drawing.js";

/** Lines of code, nested at will. `false` stands for a line that is left out. */
export type Code = string | false | readonly Code[];

export function linesOf(code: Code): string[] {
  if (code === false) return [];
  return typeof code === "string" ? code.split("\n") : code.flatMap(linesOf);
}

export function indented(code: Code): string[] {
  return linesOf(code).map((line) => line && `  ${line}`);
}

export function braced(head: string, ...body: Code[]): string[] {
  return [`${head} {`, ...indented(body), "}"];
}

export function loop(counter: string, count: number, ...body: Code[]): string[] {
  return braced(`for (let ${counter} = 0; ${counter} < ${count}; ${counter}++)`, body);
}

/** A file's text, with an empty line between its paragraphs. */
export function paragraphs(...parts: Code[]): string {
  const texts = parts.map((part) => linesOf(part).join("\n"));
  return `${texts.filter((text) => text !== "").join("\n\n")}\n`;
}

export function rowsOf<T>(items: readonly T[], columns: number): T[][] {
  return times(Math.ceil(items.length / columns), (row) => items.slice(row * columns, (row + 1) * columns));
}

/** An AssemblyScript array that lies in the data, so that nothing is allocated. */
export function constantArray(name: string, values: readonly number[], columns: number): Code {
  const head = `const ${name}: StaticArray<i32> = [`;
  if (values.length <= 16) return `${head}${values.join(", ")}];`;
  return [head, indented(rowsOf(values, columns).map((row) => `${row.join(", ")},`)), "];"];
}

export function mentions(code: Code, name: string): boolean {
  return new RegExp(`\\b${name}\\(`).test(linesOf(code).join("\n"));
}

/** Those of the helpers that the code calls, directly or not. A helper calls only those before it. */
export function helpersUsedBy(code: Code, helpers: Record<string, string>): string[] {
  const used: string[] = [];
  for (const [name, source] of Object.entries(helpers).reverse())
    if (mentions([code, used], name)) used.unshift(source);
  return used;
}

export function markdownTable(
  head: readonly string[],
  rows: readonly (readonly (string | number)[])[],
): Code {
  return [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
}

export function fenced(code: Code): Code {
  return ["```", code, "```"];
}
