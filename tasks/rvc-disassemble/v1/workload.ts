declare function random(): u32;

// A class is a format, and the last is random words.
export function draw(classIndex: i32): u32 {
  let word = random() >> 16;
  switch (classIndex) {
    case 0: {
      word = (word & ~0xe003) | (((0 >> 3) & 0x3) << 0) | (((0 >> 0) & 0x7) << 13);
      break;
    }
    case 1: {
      word = (word & ~0xe003) | (((1 >> 3) & 0x3) << 0) | (((1 >> 0) & 0x7) << 13);
      break;
    }
    case 2: {
      word = (word & ~0xe003) | (((2 >> 3) & 0x3) << 0) | (((2 >> 0) & 0x7) << 13);
      break;
    }
    case 3: {
      word = (word & ~0xe003) | (((3 >> 3) & 0x3) << 0) | (((3 >> 0) & 0x7) << 13);
      break;
    }
    case 4: {
      word = (word & ~0xe003) | (((5 >> 3) & 0x3) << 0) | (((5 >> 0) & 0x7) << 13);
      break;
    }
    case 5: {
      word = (word & ~0xe003) | (((6 >> 3) & 0x3) << 0) | (((6 >> 0) & 0x7) << 13);
      break;
    }
    case 6: {
      word = (word & ~0xe003) | (((7 >> 3) & 0x3) << 0) | (((7 >> 0) & 0x7) << 13);
      break;
    }
    case 7: {
      word = (word & ~0xe003) | (((8 >> 3) & 0x3) << 0) | (((8 >> 0) & 0x7) << 13);
      break;
    }
    case 8: {
      word = (word & ~0xe003) | (((9 >> 3) & 0x3) << 0) | (((9 >> 0) & 0x7) << 13);
      break;
    }
    case 9: {
      word = (word & ~0xe003) | (((10 >> 3) & 0x3) << 0) | (((10 >> 0) & 0x7) << 13);
      break;
    }
    case 10: {
      word = (word & ~0xe003) | (((11 >> 3) & 0x3) << 0) | (((11 >> 0) & 0x7) << 13);
      break;
    }
    case 11: {
      word = (word & ~0xe003) | (((12 >> 3) & 0x3) << 0) | (((12 >> 0) & 0x7) << 13);
      break;
    }
    case 12: {
      word = (word & ~0xe003) | (((13 >> 3) & 0x3) << 0) | (((13 >> 0) & 0x7) << 13);
      break;
    }
    case 13: {
      word = (word & ~0xe003) | (((14 >> 3) & 0x3) << 0) | (((14 >> 0) & 0x7) << 13);
      break;
    }
    case 14: {
      word = (word & ~0xe003) | (((15 >> 3) & 0x3) << 0) | (((15 >> 0) & 0x7) << 13);
      break;
    }
    case 15: {
      word = (word & ~0xe003) | (((16 >> 3) & 0x3) << 0) | (((16 >> 0) & 0x7) << 13);
      break;
    }
    case 16: {
      word = (word & ~0xe003) | (((17 >> 3) & 0x3) << 0) | (((17 >> 0) & 0x7) << 13);
      break;
    }
    case 17: {
      word = (word & ~0xe003) | (((18 >> 3) & 0x3) << 0) | (((18 >> 0) & 0x7) << 13);
      break;
    }
    case 18: {
      word = (word & ~0xe003) | (((19 >> 3) & 0x3) << 0) | (((19 >> 0) & 0x7) << 13);
      break;
    }
    case 19: {
      word = (word & ~0xe003) | (((20 >> 3) & 0x3) << 0) | (((20 >> 0) & 0x7) << 13);
      break;
    }
    case 20: {
      word = (word & ~0xe003) | (((21 >> 3) & 0x3) << 0) | (((21 >> 0) & 0x7) << 13);
      break;
    }
    case 21: {
      word = (word & ~0xe003) | (((22 >> 3) & 0x3) << 0) | (((22 >> 0) & 0x7) << 13);
      break;
    }
    case 22: {
      word = (word & ~0xe003) | (((23 >> 3) & 0x3) << 0) | (((23 >> 0) & 0x7) << 13);
      break;
    }
  }
  return word;
}
