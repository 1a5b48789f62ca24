// The plain start: what a competent programmer writes first.
export function run(x: u32): u32 {
  let reversed: u32 = 0;
  for (let bit: u32 = 0; bit < 16; bit++) {
    reversed = (reversed << 1) | ((x >> bit) & 1);
  }
  return reversed;
}
