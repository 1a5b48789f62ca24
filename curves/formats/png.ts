import { crc32 } from "node:zlib";
import { initWasm, Resvg } from "@resvg/resvg-wasm";
import { libraryFile } from "../library-file.js";

// Enough for print: a figure of one chart comes out 2,424 pixels wide.
const PRINT_ZOOM = 3;
const CSS_PIXELS_PER_METRE = 96 / 0.0254;
/** The signature and the `IHDR` chunk open every PNG. */
const HEADER_END = 33;

let ready: Promise<void> | undefined;

/** Uses the fonts that jbench ships, never the machine's, so that the picture is the same everywhere. */
export async function svgToPng(svg: string, zoom = PRINT_ZOOM): Promise<Uint8Array> {
  ready ??= initWasm(libraryFile("@resvg/resvg-wasm", "index_bg.wasm"));
  await ready;
  const fontBuffers = [400, 600].map((weight) =>
    libraryFile("@fontsource/inter", `files/inter-latin-${weight}-normal.woff2`),
  );
  const font = { fontBuffers, defaultFontFamily: "Inter" };
  const png = new Resvg(svg, { fitTo: { mode: "zoom", value: zoom }, font }).render().asPng();
  return Buffer.concat([png.subarray(0, HEADER_END), resolutionChunk(zoom), png.subarray(HEADER_END)]);
}

/** The `pHYs` chunk, by which a document gives the picture the size of its SVG. */
function resolutionChunk(zoom: number): Buffer {
  const pixelsPerMetre = Math.round(zoom * CSS_PIXELS_PER_METRE);
  const chunk = Buffer.alloc(21);
  chunk.writeUInt32BE(9, 0); // The length of the data.
  chunk.write("pHYs", 4, "latin1");
  chunk.writeUInt32BE(pixelsPerMetre, 8);
  chunk.writeUInt32BE(pixelsPerMetre, 12);
  chunk.writeUInt8(1, 16); // The unit is the metre.
  chunk.writeUInt32BE(crc32(chunk.subarray(4, 17)), 17);
  return chunk;
}
