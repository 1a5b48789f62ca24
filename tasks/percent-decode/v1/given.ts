// A step takes the token at the window's start, chosen by its first byte, and then copies the plain text that follows,
// up to the next byte that needs work. So the next step starts on that byte. Where tokens come in runs, it takes several.

// The arguments never change, and as constants they fold into the offsets of loads and stores.
const WINDOW: usize = 1344;
const OUT: usize = 1888;

const HEX_DIGITS = memory.data(256);

@inline
function byteAt(offset: u32): u32 {
  return load<u8>(offset, WINDOW);
}

@inline
function put(to: u32, byte: u32): u32 {
  store<u8>(to, byte, OUT);
  return to + 1;
}

export function buildTables(): void {
  for (let n = 0; n < 256; n++) store<i8>(HEX_DIGITS + n, -1);
  for (let n = 0; n < 10; n++) store<i8>(HEX_DIGITS + 0x30 + n, n);
  for (let n = 0; n < 6; n++) store<i8>(HEX_DIGITS + 0x41 + n, 10 + n);
  for (let n = 0; n < 6; n++) store<i8>(HEX_DIGITS + 0x61 + n, 10 + n);
}

@inline
function readHexBytes(at: u32): u32 {
  return (<i32>load<i8>(byteAt(at), HEX_DIGITS) << 4) | <i32>load<i8>(byteAt(at + 1), HEX_DIGITS);
}

export function run(_window: usize, _out: usize, left: u32): i32 {
  let from: u32 = 0; // The bytes read,
  let to: u32 = 0; // and written.
  switch (byteAt(0)) {
    case 0x25: {
      // hex bytes
      let byte = readHexBytes(1);
      if (byte > 255 || left < 3) return -1;
      to = put(0, byte);
      from = 3;
      if (load<u8>(WINDOW + 3) === 0x25) {
        byte = readHexBytes(4);
        if (byte > 255 || left < 6) return 3 | (to << 8);
        to = put(to, byte);
        from = 6;
        if (load<u8>(WINDOW + 6) === 0x25) {
          byte = readHexBytes(7);
          if (byte > 255 || left < 9) return 6 | (to << 8);
          to = put(to, byte);
          from = 9;
          if (load<u8>(WINDOW + 9) === 0x25) {
            byte = readHexBytes(10);
            if (byte > 255 || left < 12) return 9 | (to << 8);
            to = put(to, byte);
            return 12 | (to << 8);
          }
        }
      }
      break;
    }
    default: {
      to = put(0, byteAt(0));
      from = 1;
    }
  }

  const stop0 = v128.load8_splat(memory.data<u8>([0x25]));
  const text0 = v128.load(from, WINDOW + 0);
  v128.store(to, text0, OUT + 0);
  const stops0: u32 = i8x16.bitmask(i8x16.eq(text0, stop0));
  if (stops0) {
    const plain = ctz(stops0);
    if (plain <= left - from) return from + (to << 8) + 0x101 * plain;
  }
  const text1 = v128.load(from, WINDOW + 16);
  v128.store(to, text1, OUT + 16);
  const stops1: u32 = i8x16.bitmask(i8x16.eq(text1, stop0));
  const text2 = v128.load(from, WINDOW + 32);
  v128.store(to, text2, OUT + 32);
  const stops2: u32 = i8x16.bitmask(i8x16.eq(text2, stop0));
  return from + (to << 8) + 0x101 * min(16 + ctz(stops1 | (stops2 << 16)), left - from);
}
