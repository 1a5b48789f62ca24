// The straightforward version: one token a step.

use core::slice::from_raw_parts_mut;

/// Writes a code point as UTF-8, and returns its length.
unsafe fn write_utf8(point: u32, out: *mut u8) -> i32 {
    char::from_u32_unchecked(point).encode_utf8(from_raw_parts_mut(out, 4)).len() as i32
}

#[no_mangle]
pub unsafe extern "C" fn run(window: *const u16, out: *mut u8) -> i32 {
    match (*window as u32, *window.add(1) as u32) {
        (high @ 0xd800..=0xdbff, low @ 0xdc00..=0xdfff) => {
            4 | write_utf8(0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff), out) << 8
        }
        (0xd800..=0xdfff, _) => -1,
        (point, _) => 2 | write_utf8(point, out) << 8,
    }
}
