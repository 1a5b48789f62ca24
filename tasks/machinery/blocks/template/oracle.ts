// The truth: follow the spec word for word, and share no method with the given. It may also be oracle.c.
export function run(block: usize, out: usize): void {
  const a = <u32>load<u8>(block, 1);
  const b = <u32>load<u8>(block, 2);
  for (let i: u32 = 0; i < 8; i++) {
    const w = (<u32>load<u8>(block + 3 + i / 4) >> (2 * (i % 4))) & 3;
    if (load<u8>(block) & 1) store<u8>(out + i, w < 2 ? a : b);
    else store<u8>(out + i, (a * (3 - w) + b * w) / 3);
  }
}
