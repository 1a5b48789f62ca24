import type { ByteReader } from "./byte-reader.js";
import { SHAPE_LIMITS } from "./limits.js";
import { opcodeAt, TYPE_CODES, type ValueType } from "./opcodes.js";
import type { FunctionType, Instruction } from "./program.js";
import { invalid, overLimit, refusedOpcode, unsupported } from "./refusal.js";

const NO_VALUES: FunctionType = { params: [], results: [] };
const NO_LABELS: readonly number[] = [];
const TYPES_BY_CODE = new Map(Object.entries(TYPE_CODES).map(([type, code]) => [code, type as ValueType]));

export function readValueType(reader: ByteReader): ValueType {
  const code = reader.byte();
  const type = TYPES_BY_CODE.get(code);
  if (type) return type;
  throw unsupported(`Value type 0x${code.toString(16)} is not admitted. Use i32, i64, f32, f64 and v128.`);
}

export function typeAt(types: readonly FunctionType[], index: number): FunctionType {
  if (index < 0 || index >= types.length) throw invalid(`it names type ${index}, which does not exist`);
  return types[index];
}

export function checkWidth(what: string, types: readonly ValueType[], limit: number): void {
  if (types.length > limit)
    throw overLimit(`The number of ${what} is`, types.length, limit, "Use locals or scratch.");
}

function readBlockType(reader: ByteReader, types: readonly FunctionType[]): FunctionType {
  const first = reader.peek();
  if (first < 0x40 || first >= 0x80) return typeAt(types, Number(reader.signed()));
  if (first !== 0x40) return { params: [], results: [readValueType(reader)] };
  reader.byte();
  return NO_VALUES;
}

function readStaticOffset(reader: ByteReader): number {
  // With multiple memories, bit 6 of the alignment would announce a memory index.
  if (reader.u32() >= 64) throw unsupported("A load or store names a memory. Use the one default memory.");
  return reader.u32();
}

export function readInstruction(reader: ByteReader, types: readonly FunctionType[]): Instruction {
  const { position } = reader;
  const first = reader.byte();
  const [prefix, code] = first >= 0xfb && first <= 0xfe ? [first, reader.u32()] : [0, first];
  const op = opcodeAt(prefix, code);
  if (!op) throw refusedOpcode(prefix, code, position);

  let index = 0;
  let offset = 0;
  let value = 0n;
  let labels = NO_LABELS;
  let type = NO_VALUES;
  switch (op.immediate) {
    case "none":
      break;
    case "block":
      type = readBlockType(reader, types);
      checkWidth("parameters of one block", type.params, SHAPE_LIMITS.values);
      break;
    case "labels":
      labels = reader.vector(() => reader.u32());
      index = reader.u32();
      break;
    case "label":
    case "function":
    case "local":
    case "global":
      index = reader.u32();
      break;
    case "memory":
      offset = readStaticOffset(reader);
      break;
    case "memory-lane":
      offset = readStaticOffset(reader);
      index = reader.byte();
      break;
    case "lane":
      index = reader.byte();
      break;
    case "i32":
      value = BigInt.asUintN(32, reader.signed());
      break;
    case "i64":
      value = BigInt.asUintN(64, reader.signed());
      break;
    case "f32":
      value = reader.littleEndian(4);
      break;
    case "f64":
      value = reader.littleEndian(8);
      break;
    case "bytes16":
      value = reader.littleEndian(16);
      break;
    default:
      op.immediate satisfies never;
  }
  return {
    op,
    position,
    bytes: reader.bytes.subarray(position, reader.position),
    index,
    offset,
    value,
    labels,
    type,
  };
}
