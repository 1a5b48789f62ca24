declare function random(): u32;

// Pieces of text, in which 1 stands for a word, 2 for a number and 3 for a few words.
const PIECES: StaticArray<i32> = [
  34, 1, 34, 58, 34, 3, 34, 44, 34, 1, 34, 58, 34, 1, 34, 44, 34, 1, 34, 58, 2, 44, 34, 1,
  34, 58, 2, 46, 2, 44, 34, 1, 34, 58, 116, 114, 117, 101, 44, 34, 1, 34, 58, 110, 117, 108, 108, 44,
  34, 1, 34, 58, 91, 2, 44, 2, 93, 44, 34, 1, 34, 58, 123, 34, 1, 34, 58, 2, 125, 44, 10, 32,
  32, 32, 32, 34, 1, 34, 58, 32, 34, 3, 34, 44, 10, 32, 32, 32, 32, 34, 1, 34, 58, 32, 34, 1,
  34, 44, 10, 32, 32, 32, 32, 34, 1, 34, 58, 32, 2, 44, 10, 32, 32, 32, 32, 34, 1, 34, 58, 32,
  2, 46, 2, 44, 10, 32, 32, 32, 32, 34, 1, 34, 58, 32, 116, 114, 117, 101, 44, 10, 32, 32, 32, 32,
  34, 1, 34, 58, 32, 110, 117, 108, 108, 44, 10, 32, 32, 32, 32, 34, 1, 34, 58, 32, 91, 2, 44, 2,
  93, 44, 34, 1, 34, 58, 34, 3, 92, 34, 1, 34, 44, 34, 1, 34, 58, 34, 3, 92, 110, 1, 34, 44,
  34, 1, 34, 58, 34, 3, 92, 92, 1, 34, 44, 34, 1, 34, 58, 34, 3, 92, 47, 1, 34, 44, 34, 1,
  34, 58, 34, 3, 92, 117, 48, 48, 101, 57, 1, 34, 44, 91, 2, 46, 2, 44, 2, 93, 44, 91, 45, 2,
  46, 2, 44, 2, 93, 44,
];
const PIECE_STARTS: StaticArray<i32> = [
  0, 8, 16, 22, 30, 39, 48, 58, 70, 84, 98, 110, 124, 139, 154, 170, 181, 192, 203, 214,
  229, 237, 246,
];
// The pieces that each class picks from.
const PICKS: StaticArray<i32> = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0, 1, 2, 3, 4, 5, 6, 7, 15,
  16, 17, 18, 19, 20, 21,
];
const PICK_STARTS: StaticArray<i32> = [0, 8, 15, 28, 30];

// The blocks are one stream, so a piece that does not fit goes on in the next.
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
  for (let i = 0; i < length; i++) store<u8>(i < 64 ? at + 16 + i : pending + i - 64, load<u8>(pending + i));
  length -= 64;
}
