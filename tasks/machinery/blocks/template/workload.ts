declare function random(): u32;

// Writes one block of the class with this index in task.json. Draw only on random().
export function draw(classIndex: i32, at: usize): void {
  store<u8>(at, classIndex);
  store<u32>(at, random(), 1);
}
