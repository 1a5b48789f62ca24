declare function random(): u32;

// For each class: the percentage of each form, and that of tokens that keep the form of the one before.
const WEIGHTS: StaticArray<i32> = [
  97, 3, 0, 0, 0,
  55, 44, 1, 0, 0,
  15, 60, 25, 0, 0,
  0, 0, 20, 80, 0,
  60, 20, 10, 6, 4,
];
const STAY: StaticArray<i32> = [0, 0, 0, 0, 0];

export function draw(classIndex: i32, at: usize, length: i32): void {
  let form = -1;
  let index: u32;
  for (const end = at + length; at < end; ) {
    if (form < 0 || i32(random() % 100) >= unchecked(STAY[classIndex])) {
      form = -1;
      for (let rest = i32(random() % 100); rest >= 0; ) rest -= unchecked(WEIGHTS[classIndex * 5 + ++form]);
    }
    if (form == 0) {
      index = 0 + (random() % 128);
      store<u8>(at++, 0x00 + ((index / 1) % 128));
    }
    if (form == 1) {
      index = 128 + (random() % 16256);
      store<u8>(at++, 0x80 + ((index / 1) % 128));
      store<u8>(at++, 0x00 + ((index / 128) % 128));
    }
    if (form == 2) {
      index = 16384 + (random() % 2080768);
      store<u8>(at++, 0x80 + ((index / 1) % 128));
      store<u8>(at++, 0x80 + ((index / 128) % 128));
      store<u8>(at++, 0x00 + ((index / 16384) % 128));
    }
    if (form == 3) {
      index = 2097152 + (random() % 266338304);
      store<u8>(at++, 0x80 + ((index / 1) % 128));
      store<u8>(at++, 0x80 + ((index / 128) % 128));
      store<u8>(at++, 0x80 + ((index / 16384) % 128));
      store<u8>(at++, 0x00 + ((index / 2097152) % 128));
    }
    if (form == 4) {
      index = 268435456 + (random() % 4026531840);
      store<u8>(at++, 0x80 + ((index / 1) % 128));
      store<u8>(at++, 0x80 + ((index / 128) % 128));
      store<u8>(at++, 0x80 + ((index / 16384) % 128));
      store<u8>(at++, 0x80 + ((index / 2097152) % 128));
      store<u8>(at++, 0x00 + ((index / 268435456) % 16));
    }
  }
}
