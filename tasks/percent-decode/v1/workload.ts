// In each class, stretches of plain text and bursts of one kind of token take turns.

declare function random(): u32;

let cursor: usize = 0;

function emit(byte: i32): void {
  store<u8>(cursor++, byte);
}

function below(limit: i32): i32 {
  return random() % <u32>limit;
}

function between(least: i32, most: i32): i32 {
  return least + below(most - least + 1);
}

// Small numbers are the likeliest.
function skewed(limit: i32): i32 {
  return below(1 + below(limit));
}

function any(bytes: string): i32 {
  return bytes.charCodeAt(below(bytes.length));
}

function early(bytes: string): i32 {
  return bytes.charCodeAt(skewed(bytes.length));
}

function emitNumber(value: i32, least: i32, digits: string): void {
  if (value >= digits.length || least > 1) emitNumber(value / digits.length, least - 1, digits);
  emit(digits.charCodeAt(value % digits.length));
}

function writeText(length: i32): void {
  const common = "e taoinsrhldcumfpgwybvk";
  const rare = "!\x22#$&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\x5c]^_`abcdefghijklmnopqrstuvwxyz{|}~\x80\x99\xa4\xa9\xbc\xc3\xd0\xe2";
  for (; length > 0; length--) emit(below(6) ? early(common) : any(rare));
}

function writeHexBytes(): void {
  emit(0x25);
  emitNumber(below(4) ? 0x80 + below(0x80) : below(0x80), 2, below(8) ? "0123456789ABCDEF" : "0123456789abcdef");
}

export function draw(classIndex: i32, at: usize, length: i32): void {
  for (cursor = at; cursor < at + length; ) {
    if (classIndex === 0) {
      // paths
      writeText(between(0, 120));
      const choice = below(1);
      for (let n = between(1, 1); n > 0; n--) {
        if (choice < 1) writeHexBytes();
      }
    }
    if (classIndex === 1) {
      // queries
      writeText(between(0, 16));
      const choice = below(1);
      for (let n = between(1, 2); n > 0; n--) {
        if (choice < 1) writeHexBytes();
      }
    }
    if (classIndex === 2) {
      // words in other scripts
      writeText(between(1, 4));
      const choice = below(1);
      for (let n = between(4, 24); n > 0; n--) {
        if (choice < 1) writeHexBytes();
      }
    }
  }
}
