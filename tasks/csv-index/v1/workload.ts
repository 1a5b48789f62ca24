declare function random(): u32;

// Pieces of text, in which 1 stands for a word, 2 for a number and 3 for a few words.
const PIECES: StaticArray<i32> = [
  2, 44, 2, 46, 2, 44, 1, 44, 3, 44, 44, 2, 10, 34, 3, 34, 44, 34, 1, 44, 32, 3, 34, 44,
  34, 3, 32, 34, 34, 1, 34, 34, 34, 44, 34, 3, 10, 3, 34, 10,
];
const PIECE_STARTS: StaticArray<i32> = [0, 2, 6, 8, 10, 11, 13, 17, 24, 34, 40];
// The pieces that each class picks from.
const PICKS: StaticArray<i32> = [0, 1, 2, 3, 4, 5, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9];
const PICK_STARTS: StaticArray<i32> = [0, 6, 16];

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
