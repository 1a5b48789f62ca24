import { asm, type Code } from "./assembler.js";

const FAULTS = ["store", "load", "fuel"] as const;

/** Code that ends the call because a guard failed. `address` leaves the first byte accessed, as an i64. */
export type RaiseFault = (kind: (typeof FAULTS)[number], address?: Code) => Code;

export const FAULT_RECORD_BYTES = 16;

/** Without a record's address, a fault is a bare trap. */
export function faultRaiser(record?: number): RaiseFault {
  if (record === undefined) return () => asm`unreachable`;
  return (kind, address = asm`i64.const 0`) => asm`
    i32.const ${record} i32.const ${FAULTS.indexOf(kind) + 1} i32.store 0
    i32.const ${record} ${address} i64.store 8
    unreachable`;
}

/** Why a call gave no result. `length` is a result that no buffer can have. */
export interface Fault {
  kind: (typeof FAULTS)[number] | "trap" | "length";
  /** For a reader. */
  text: string;
}

/** Says why a call trapped, and clears the record for the next call. */
export function takeFault(memory: ArrayBuffer, record: number, trap: Error, fuel: number): Fault {
  const view = new DataView(memory, record, FAULT_RECORD_BYTES);
  const kind: (typeof FAULTS)[number] | undefined = FAULTS[view.getUint32(0, true) - 1];
  const address = view.getBigUint64(8, true);
  view.setUint32(0, 0);
  switch (kind) {
    case "store":
    case "load":
      return { kind, text: `forbidden ${kind} at address ${address}` };
    case "fuel":
      return { kind, text: `out of fuel: more than ${fuel.toLocaleString("en-US")} instructions` };
    case undefined:
      return { kind: "trap", text: `trap: ${trap.message}` };
  }
}
