// The oracle: evidently right, and by another method than the given. It may be slow.
export function run(x: u32): u32 {
  let reversed: u32 = 0;
  for (let placeValue: u32 = 32768; x > 0; placeValue /= 2) {
    if (x % 2 === 1) reversed += placeValue;
    x /= 2;
  }
  return reversed;
}
