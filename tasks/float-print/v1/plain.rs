// Prints the shortest decimal that reads back as a float, with schoolbook arithmetic on long numbers.
//
// The float and the ends of the interval that reads back as it are multiples of one power of two. That power
// is expanded in decimal, all three are cut to 18 digits or fewer, and then digits are dropped while a number
// is left between the ends.

const BASE: u64 = 1_000_000_000;

/// Nine digits a limb, lowest first.
struct Long {
    limbs: [u32; 12],
    top: usize,
}

impl Long {
    /// The factor is at most BASE.
    fn multiply(&mut self, factor: u64) {
        let mut carry = 0;
        for limb in &mut self.limbs[..self.top + 1] {
            carry += *limb as u64 * factor;
            *limb = (carry % BASE) as u32;
            carry /= BASE;
        }
        if carry > 0 {
            self.top += 1;
            self.limbs[self.top] = carry as u32;
        }
    }

    /// Twice the top of self × count, plus 1 if anything is cut off below it.
    fn doubled_product(&self, count: u64) -> u64 {
        let (mut carry, mut cut) = (0, 0);
        for &limb in &self.limbs[..self.top] {
            carry += limb as u64 * count;
            cut |= carry % BASE;
            carry /= BASE;
        }
        2 * (carry + self.limbs[self.top] as u64 * count) + (cut != 0) as u64
    }
}

struct Text {
    out: *mut u8,
    length: usize,
}

impl Text {
    unsafe fn write(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            *self.out.add(self.length) = byte;
            self.length += 1;
        }
    }

    /// digits × 10^exponent.
    unsafe fn write_scientific(&mut self, mut digits: u32, mut exponent: i32) {
        let decimals = digits.ilog10() as usize;
        for i in (1..decimals + 1).rev() {
            *self.out.add(self.length + 1 + i) = b'0' + (digits % 10) as u8;
            digits /= 10;
        }
        self.write(&[b'0' + digits as u8]);
        if decimals > 0 {
            self.write(b".");
            self.length += decimals;
        }
        exponent += decimals as i32;
        self.write(if exponent < 0 { b"e-" } else { b"e" });
        let size = exponent.unsigned_abs() as u8;
        if size >= 10 {
            self.write(&[b'0' + size / 10]);
        }
        self.write(&[b'0' + size % 10]);
    }
}

/// The digits, and the power of ten that they stand at.
fn shortest(field: i32, fraction: u64) -> (u32, i32) {
    // The float is count × 2^twos.
    let count = 4 * if field == 0 { fraction } else { fraction + (1 << 23) };
    let twos = field.max(1) - 152;

    // 2^-n is 5^n × 10^-n. Twelve factors at a time fit in a limb.
    let (factor, factors): (u32, u32) = (if twos < 0 { 5 } else { 2 }, twos.unsigned_abs());
    let mut power = Long { limbs: [0; 12], top: 0 };
    power.limbs[0] = factor.pow(factors % 12);
    for _ in 0..factors / 12 {
        power.multiply(factor.pow(12) as u64);
    }

    // Fill the top limb to nine digits.
    let mut exponent = twos.min(0) + 9 * power.top as i32;
    let mut fill = 1;
    while power.limbs[power.top] as u64 * fill < BASE / 10 {
        fill *= 10;
        exponent -= 1;
    }
    power.multiply(fill);

    // An odd float's interval lacks its ends. Below a power of two, floats lie twice as close.
    let open = fraction & 1;
    let value = power.doubled_product(count);
    let lowest = power.doubled_product(count - if fraction == 0 && field > 1 { 1 } else { 2 }) + open;
    let highest = power.doubled_product(count + 2) - open;

    // Find the largest step with a multiple in the interval. The first one always has one.
    let mut step = 2 * 100_000_000;
    exponent += 8;
    while highest - highest % (step * 10) >= lowest {
        step *= 10;
        exponent += 1;
    }

    let (digits, remainder) = (value / step, value % step);
    let nearer_above = remainder > step / 2 || (remainder == step / 2 && digits % 2 == 1);
    ((digits + (nearer_above || digits * step < lowest) as u64) as u32, exponent)
}

#[no_mangle]
pub unsafe extern "C" fn run(x: f32, out: *mut u8) -> u32 {
    let mut text = Text { out, length: 0 };
    let (field, fraction) = (x.to_bits() >> 23 & 0xff, x.to_bits() & 0x7fffff);
    if x.is_sign_negative() && !x.is_nan() {
        text.write(b"-");
    }
    match (field, fraction) {
        (255, 0) => text.write(b"inf"),
        (255, _) => text.write(b"NaN"),
        (0, 0) => text.write(b"0e0"),
        _ => {
            let (digits, exponent) = shortest(field as i32, fraction as u64);
            text.write_scientific(digits, exponent);
        }
    }
    text.length as u32
}
