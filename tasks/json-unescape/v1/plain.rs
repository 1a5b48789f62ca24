// The straightforward version: one token a step.

use core::slice::{from_raw_parts, from_raw_parts_mut};

fn hex4(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |value, &digit| Some(value << 4 | (digit as char).to_digit(16)?))
}

/// Writes a code point as UTF-8, and returns its length.
unsafe fn write_utf8(point: u32, out: *mut u8) -> i32 {
    char::from_u32_unchecked(point).encode_utf8(from_raw_parts_mut(out, 4)).len() as i32
}

unsafe fn decode_unicode(window: &[u8], out: *mut u8) -> Option<i32> {
    let unit = hex4(&window[2..6])?;
    if unit & 0xf800 != 0xd800 {
        return Some(6 | write_utf8(unit, out) << 8);
    }
    let low = hex4(&window[8..12])?;
    if unit >= 0xdc00 || window[6] != b'\\' || window[7] != b'u' || low & 0xfc00 != 0xdc00 {
        return None;
    }
    Some(12 | write_utf8(0x10000 + ((unit & 0x3ff) << 10 | low & 0x3ff), out) << 8)
}

#[no_mangle]
pub unsafe extern "C" fn run(window: *const u8, out: *mut u8) -> i32 {
    let window = from_raw_parts(window, 64);
    let (consumed, byte) = match (window[0], window[1]) {
        (0..=0x1f | b'"', _) => return -1,
        (b'\\', b'u') => return decode_unicode(window, out).unwrap_or(-1),
        (b'\\', same @ (b'"' | b'\\' | b'/')) => (2, same),
        (b'\\', b'b') => (2, 8),
        (b'\\', b'f') => (2, 12),
        (b'\\', b'n') => (2, b'\n'),
        (b'\\', b'r') => (2, b'\r'),
        (b'\\', b't') => (2, b'\t'),
        (b'\\', _) => return -1,
        (plain, _) => (1, plain),
    };
    *out = byte;
    consumed | 1 << 8
}
