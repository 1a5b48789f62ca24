// jbench supplies these 32 random bits, from a fixed seed.
declare function random(): u32;

const DIGITS = "0123456789ABCDEF";

// Writes at least `length` bytes of valid tokens at `at`, of the class with this index in task.json.
// There is room for 60,000 bytes, and jbench keeps the longest valid string within `length`.
export function draw(_classIndex: i32, at: usize, length: i32): void {
  for (const end = at + length; at < end; ) {
    if (random() % 12 === 0) {
      store<u8>(at++, 0x25);
      store<u8>(at++, DIGITS.charCodeAt(random() % 16));
      store<u8>(at++, DIGITS.charCodeAt(random() % 16));
    } else store<u8>(at++, 0x61 + (random() % 26));
  }
}
