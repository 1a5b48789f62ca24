// Prints unsigned 32-bit Unix time as 2026-12-25T07:15:58Z: takes off whole years, then whole months.

/// Right for all the years that 32 bits reach.
fn is_leap(year: u32) -> bool {
    year % 4 == 0 && year != 2100
}

fn year_length(year: u32) -> u32 {
    365 + is_leap(year) as u32
}

fn month_length(year: u32, month: u32) -> u32 {
    match month {
        2 => 28 + is_leap(year) as u32,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

unsafe fn write_field(at: *mut u8, mut value: u32, digits: usize, separator: u8) {
    for i in (0..digits).rev() {
        *at.add(i) = b'0' + (value % 10) as u8;
        value /= 10;
    }
    *at.add(digits) = separator;
}

#[no_mangle]
pub unsafe extern "C" fn run(seconds: u32, out: *mut u8) -> u32 {
    let (mut year, mut month, mut days) = (1970, 1, seconds / 86400);
    // Up to 2098, any four years in a row have one leap day.
    while days >= 1461 && year < 2098 {
        days -= 1461;
        year += 4;
    }
    while days >= year_length(year) {
        days -= year_length(year);
        year += 1;
    }
    while days >= month_length(year, month) {
        days -= month_length(year, month);
        month += 1;
    }
    write_field(out, year, 4, b'-');
    write_field(out.add(5), month, 2, b'-');
    write_field(out.add(8), days + 1, 2, b'T');
    write_field(out.add(11), seconds / 3600 % 24, 2, b':');
    write_field(out.add(14), seconds / 60 % 60, 2, b':');
    write_field(out.add(17), seconds % 60, 2, b'Z');
    20
}
