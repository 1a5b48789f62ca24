// jbench supplies these 32 random bits, from a fixed seed.
declare function random(): u32;

// One input of the class with this index in task.json, as its bits.
export function draw(_classIndex: i32): u32 {
  return random() % 65536;
}
