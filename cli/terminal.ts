export { columns } from "../base/columns.js";

/** Shows control characters, other than newline and tab, as text, so that no input can drive the terminal. */
export function inert(text: string): string {
  return text.replace(
    /(?![\n\t])\p{Cc}/gu,
    (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, "0")}`,
  );
}

export function printJson(value: object): void {
  console.log(JSON.stringify(value, null, 2));
}
