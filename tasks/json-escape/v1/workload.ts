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

function writeText(length: i32): void {
  const common = "e taoinsrhldcumfpgwybvk";
  const rare = "!#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[]^_`abcdefghijklmnopqrstuvwxyz{|}~\x80\x99\xa4\xa9\xbc\xc3\xd0\xe2";
  for (; length > 0; length--) emit(below(6) ? early(common) : any(rare));
}

function writeLetterSpellings(): void {
  emit(early("\x22\x0a\x5c\x09\x0d\x0c\x08"));
}

function writeHexSpellings(): void {
  emit(any("\x00\x01\x02\x03\x04\x05\x06\x07\x0b\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f"));
}

export function draw(classIndex: i32, at: usize, length: i32): void {
  for (cursor = at; cursor < at + length; ) {
    if (classIndex === 0) {
      // prose
      writeText(between(0, 240));
      const choice = below(1);
      for (let n = between(1, 1); n > 0; n--) {
        if (choice < 1) writeLetterSpellings();
      }
    }
    if (classIndex === 1) {
      // source code and logs
      writeText(between(0, 50));
      const choice = below(16);
      for (let n = between(1, 2); n > 0; n--) {
        if (choice < 15) writeLetterSpellings();
        else if (choice < 16) writeHexSpellings();
      }
    }
    if (classIndex === 2) {
      // JSON within JSON
      writeText(between(0, 12));
      const choice = below(1);
      for (let n = between(1, 1); n > 0; n--) {
        if (choice < 1) writeLetterSpellings();
      }
    }
    if (classIndex === 3) {
      // binary data
      writeText(between(1, 6));
      const choice = below(6);
      for (let n = between(1, 8); n > 0; n--) {
        if (choice < 5) writeHexSpellings();
        else if (choice < 6) writeLetterSpellings();
      }
    }
  }
}
