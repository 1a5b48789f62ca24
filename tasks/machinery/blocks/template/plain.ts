// A straightforward version, for runs that start below the given.
export function run(block: usize, out: usize): void {
  const a = <u32>load<u8>(block, 1);
  const b = <u32>load<u8>(block, 2);
  let weights = <u32>load<u16>(block, 3);
  for (let i: usize = 0; i < 8; i++) {
    let w = weights & 3;
    if (load<u8>(block) & 1) w = w < 2 ? 0 : 3;
    store<u8>(out + i, (a * (3 - w) + b * w) / 3);
    weights >>= 2;
  }
}
