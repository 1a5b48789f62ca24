declare function random(): u32;

// All bits are random.
export function draw(classIndex: i32, at: usize): void {
  for (let word = 0; word < 24; word++) {
    store<u32>(at + 4 * word, random());
  }
}
