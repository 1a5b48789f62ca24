import { sum, times } from "../../machinery/families/drawing.js";
import { constantArray, paragraphs } from "../../machinery/families/emit.js";
import { bytesOf, type Format, layoutOf } from "../format.js";

export function workloadSource({ mechanisms, classes }: Format): string {
  const samples = [...new Set(classes.flatMap(({ samples }) => samples))];
  const offsets = (lengths: number[]) => times(lengths.length + 1, (count) => sum(lengths.slice(0, count)));
  const picks = classes.map((one) => one.samples.map((sample) => samples.indexOf(sample)));
  return paragraphs(
    "declare function random(): u32;",
    [
      "// Pieces of text, in which 1 stands for a word, 2 for a number and 3 for a few words.",
      constantArray("PIECES", bytesOf(samples.join("")), 24),
      constantArray("PIECE_STARTS", offsets(samples.map(({ length }) => length)), 20),
      "// The pieces that each class picks from.",
      constantArray("PICKS", picks.flat(), 24),
      constantArray("PICK_STARTS", offsets(picks.map(({ length }) => length)), 20),
    ],
    `// The blocks are one stream, so a piece that does not fit goes on in the next.
const pending = memory.data(1024);
let length = 0;

function below(count: i32): i32 {
  return i32(random() % u32(count));
}

function put(byte: i32): void {
  store<u8>(pending + length++, byte);
}

function putRun(first: i32, kinds: i32, longest: i32): void {
  for (let left = below(longest); left >= 0; left--) put(first + below(kinds));
}

function putPiece(piece: i32): void {
  for (let at = PIECE_STARTS[piece]; at < PIECE_STARTS[piece + 1]; at++) {
    const byte = PIECES[at];
    if (byte == 2) putRun(48, 10, 5);
    else if (byte != 1 && byte != 3) put(byte);
    else {
      putRun(97, 26, 8);
      for (let more = byte == 3 ? below(5) : 0; more > 0; more--) {
        put(32);
        putRun(97, 26, 8);
      }
    }
  }
}

export function draw(classIndex: i32, at: usize): void {
  const first = PICK_STARTS[classIndex];
  while (length < 64) putPiece(PICKS[first + below(PICK_STARTS[classIndex + 1] - first)]);
  for (let i = 0; i < length; i++) store<u8>(i < 64 ? at + ${layoutOf(mechanisms).stateBytes} + i : pending + i - 64, load<u8>(pending + i));
  length -= 64;
}`,
  );
}
