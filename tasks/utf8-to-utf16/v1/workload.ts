declare function random(): u32;

// For each class: the percentage of each form, and that of tokens that keep the form of the one before.
const WEIGHTS: StaticArray<i32> = [
  100, 0, 0, 0,
  94, 5, 1, 0,
  18, 82, 0, 0,
  8, 0, 92, 0,
  27, 0, 73, 0,
  75, 13, 12, 0,
  95, 0, 1, 4,
];
const STAY: StaticArray<i32> = [0, 0, 0, 80, 0, 0, 30];

export function draw(classIndex: i32, at: usize, length: i32): void {
  let form = -1;
  let index: u32;
  for (const end = at + length; at < end; ) {
    if (form < 0 || i32(random() % 100) >= unchecked(STAY[classIndex])) {
      form = -1;
      for (let rest = i32(random() % 100); rest >= 0; ) rest -= unchecked(WEIGHTS[classIndex * 4 + ++form]);
    }
    if (form == 0) {
      index = 0 + (random() % 128);
      store<u8>(at++, 0x00 + ((index / 1) % 128));
    }
    if (form == 1) {
      index = 0 + (random() % 1920);
      store<u8>(at++, 0xc2 + ((index / 64) % 30));
      store<u8>(at++, 0x80 + ((index / 1) % 64));
    }
    if (form == 2) {
      do index = 2048 + (random() % 63488); while ((index >= 0xd800 && index <= 0xdfff));
      store<u8>(at++, 0xe0 + ((index / 4096) % 16));
      store<u8>(at++, 0x80 + ((index / 64) % 64));
      store<u8>(at++, 0x80 + ((index / 1) % 64));
    }
    if (form == 3) {
      do index = 65536 + (random() % 1245184); while ((index >= 0x110000 && index <= 0x13ffff));
      store<u8>(at++, 0xf0 + ((index / 262144) % 5));
      store<u8>(at++, 0x80 + ((index / 4096) % 64));
      store<u8>(at++, 0x80 + ((index / 64) % 64));
      store<u8>(at++, 0x80 + ((index / 1) % 64));
    }
  }
}
