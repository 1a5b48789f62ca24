// The plain start: one token a step.
let cursor: usize = 0;

function emit(byte: i32): void {
  store<u8>(cursor++, byte);
}

// Writes one byte of the text, in its spelling.
function put(byte: i32): void {
  emit(byte);
}

// A digit's value, or -1.
function digit(byte: i32, radix: i32, upper: bool, lower: bool): i32 {
  let value = radix;
  if (byte >= 0x30 && byte <= 0x39) value = byte - 0x30;
  if (upper && byte >= 0x41 && byte <= 0x46) value = byte - 0x41 + 10;
  if (lower && byte >= 0x61 && byte <= 0x66) value = byte - 0x61 + 10;
  return value < radix ? value : -1;
}

function readHexBytes(at: usize): usize {
  let value = 0;
  for (let n = 0; n < 2; n++) {
    const next = digit(load<u8>(at + n), 16, true, true);
    if (next < 0) return 0;
    value = value * 16 + next;
  }
  put(value);
  return at + 2;
}

// Puts the bytes that the token stands for, and returns its end, or 0 if there is no token here.
function readToken(at: usize): usize {
  const byte = <i32>load<u8>(at);
  if (byte === 0x25) {
    return readHexBytes(at + 1);
  }
  put(byte);
  return at + 1;
}

export function run(window: usize, out: usize, left: u32): i32 {
  cursor = out;
  const end = readToken(window);
  if (end === 0 || end - window > left) return -1;
  return <i32>((end - window) | ((cursor - out) << 8));
}
