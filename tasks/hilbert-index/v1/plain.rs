// The position of a point on the order-16 Hilbert curve, one level at a time.

#[no_mangle]
pub unsafe extern "C" fn run(xy: u32) -> u32 {
    let (mut x, mut y, mut position) = (xy & 0xffff, xy >> 16, 0);
    for level in (0..16).rev() {
        let half = 1 << level;
        // Skip the quadrants that come earlier, and move the point into the frame of its own.
        let earlier;
        (earlier, x, y) = match (x < half, y < half) {
            (true, true) => (0, y, x),
            (true, false) => (1, x, y - half),
            (false, false) => (2, x - half, y - half),
            (false, true) => (3, half - 1 - y, 2 * half - 1 - x),
        };
        position += earlier * half * half;
    }
    position
}
