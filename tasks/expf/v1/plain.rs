// e^x, correctly rounded: e^x = 2^k e^r, with a Taylor series for e^r in double precision.

// ln 2 in two parts. The first is short, so that its product with k is exact.
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

/// `core` has no rounding of floats, but WebAssembly has.
fn nearest(x: f64) -> f64 {
    use core::arch::wasm32::*;
    f64x2_extract_lane::<0>(f64x2_nearest(f64x2_splat(x)))
}

#[no_mangle]
pub unsafe extern "C" fn run(x: f32) -> f32 {
    if x.is_nan() {
        return x;
    }
    if x > 89.0 {
        return f32::INFINITY;
    }
    if x < -104.0 {
        return 0.0;
    }
    let k = nearest(x as f64 / LN2_HIGH);
    let r = x as f64 - k * LN2_HIGH - k * LN2_LOW;

    // 1 + r (1 + r/2 (1 + r/3 (...)))
    let sum = (1..=13).rev().fold(1.0, |sum, n| 1.0 + sum * r / n as f64);
    (sum * f64::from_bits(((k as i64 + 1023) as u64) << 52)) as f32
}
