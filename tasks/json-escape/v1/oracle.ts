// The spec of one token, word for word.
let cursor: usize = 0;

function emit(byte: i32): void {
  store<u8>(cursor++, byte);
}

function emitDigit(value: i32, ten: i32): void {
  emit(value < 10 ? 0x30 + value : ten + value - 10);
}

// Writes one byte of the text, in its spelling.
function put(byte: i32): void {
  if ((byte >= 0x08 && byte <= 0x0a) || (byte >= 0x0c && byte <= 0x0d) || byte === 0x22 || byte === 0x5c) {
    if (byte === 0x22) { emit(0x5c); emit(0x22); }
    if (byte === 0x0a) { emit(0x5c); emit(0x6e); }
    if (byte === 0x5c) { emit(0x5c); emit(0x5c); }
    if (byte === 0x09) { emit(0x5c); emit(0x74); }
    if (byte === 0x0d) { emit(0x5c); emit(0x72); }
    if (byte === 0x0c) { emit(0x5c); emit(0x66); }
    if (byte === 0x08) { emit(0x5c); emit(0x62); }
    return;
  }
  if ((byte >= 0x00 && byte <= 0x07) || byte === 0x0b || (byte >= 0x0e && byte <= 0x1f)) {
    emit(0x5c);
    emit(0x75);
    emit(0x30);
    emit(0x30);
    emitDigit((byte / 16) % 16, 0x61);
    emitDigit((byte / 1) % 16, 0x61);
    return;
  }
  emit(byte);
}

// Puts the bytes that the token stands for, and returns its end, or 0 if there is no token here.
function readToken(at: usize): usize {
  const byte = <i32>load<u8>(at);
  put(byte);
  return at + 1;
}

export function run(window: usize, out: usize, left: u32): i32 {
  cursor = out;
  const end = readToken(window);
  if (end === 0 || end - window > left) return -1;
  return <i32>((end - window) | ((cursor - out) << 8));
}
