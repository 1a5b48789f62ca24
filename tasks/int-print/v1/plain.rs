// Prints an unsigned 32-bit integer in decimal: the digits from last to first, then reversed.

#[no_mangle]
pub unsafe extern "C" fn run(mut n: u32, out: *mut u8) -> u32 {
    let mut length = 0;
    while length == 0 || n > 0 {
        *out.add(length) = b'0' + (n % 10) as u8;
        length += 1;
        n /= 10;
    }
    core::slice::from_raw_parts_mut(out, length).reverse();
    length as u32
}
