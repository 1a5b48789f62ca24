import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { libraryFile } from "../library-file.js";

// Enough for print: a figure of one chart comes out 2,424 pixels wide.
const PRINT_ZOOM = 3;

let ready: Promise<void> | undefined;

/** Uses the fonts that jbench ships, never the machine's, so that the picture is the same everywhere. */
export async function svgToPng(svg: string, zoom = PRINT_ZOOM): Promise<Uint8Array> {
  ready ??= initWasm(libraryFile("@resvg/resvg-wasm", "index_bg.wasm"));
  await ready;
  const fontBuffers = [400, 600].map((weight) =>
    libraryFile("@fontsource/inter", `files/inter-latin-${weight}-normal.woff2`),
  );
  const font = { fontBuffers, defaultFontFamily: "Inter" };
  return new Resvg(svg, { fitTo: { mode: "zoom", value: zoom }, font }).render().asPng();
}
