declare function random(): u32;

const PREFIXES: StaticArray<i32> = [1, 2, 4, 8, 16, 32, 64, 128];
const PREFIX_BITS: StaticArray<i32> = [1, 2, 3, 4, 5, 6, 7, 8];

// A class is a mode. All bits after its prefix are random.
export function draw(classIndex: i32, at: usize): void {
  for (let word = 0; word < 4; word++) {
    store<u32>(at + 4 * word, random());
  }
  store<i32>(at, (load<i32>(at) << PREFIX_BITS[classIndex]) | PREFIXES[classIndex]);
}
