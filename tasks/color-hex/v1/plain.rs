// Prints a colour as #rrggbb: the digits from last to first, then zeros, and then all of it reversed.

#[no_mangle]
pub unsafe extern "C" fn run(mut rgb: u32, out: *mut u8) -> u32 {
    let mut length = 0;
    while rgb != 0 || length < 6 {
        *out.add(length) = char::from_digit(rgb % 16, 16).unwrap() as u8;
        length += 1;
        rgb /= 16;
    }
    *out.add(length) = b'#';
    core::slice::from_raw_parts_mut(out, length + 1).reverse();
    length as u32 + 1
}
