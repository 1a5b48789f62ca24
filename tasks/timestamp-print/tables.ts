import type { Regions } from "../machinery/generated.js";
import { lastStepOfCells, packText, tablesCode, tabulate } from "../machinery/tables/text-table.js";

const FIRST_YEAR = 1968;
const LAST_YEAR = 2106;

const twoDigits = (n: number): string => String(n).padStart(2, "0");

/** The year from March 2003 ends with a leap day. */
function monthAndDay(daysSinceMarch: number): bigint {
  const date = new Date(Date.UTC(2003, 2, 1 + daysSinceMarch));
  return packText(`-${twoDigits(date.getUTCMonth() + 1)}-${twoDigits(date.getUTCDate())}T`);
}

function hourVector(hour: number): bigint[] {
  const vector = packText(`${twoDigits(hour)}:`) << 56n;
  return [BigInt.asUintN(64, vector), vector >> 64n];
}

export function generate(): Regions {
  const code = tablesCode([
    {
      name: "YEARS",
      comment: `The texts "${FIRST_YEAR}" to "${LAST_YEAR}".`,
      type: "u32",
      values: tabulate(LAST_YEAR - FIRST_YEAR + 1, (index) => packText(String(FIRST_YEAR + index))),
    },
    {
      name: "DATES",
      comment: 'The texts "-03-01T" to "-02-29T".',
      type: "u64",
      values: tabulate(366, monthAndDay),
    },
    {
      name: "HOURS",
      comment: 'Vectors with "00:" to "23:" in bytes 7 to 9.',
      type: "u64",
      values: tabulate(24, hourVector).flat(),
    },
    {
      name: "MINUTES",
      comment: 'The texts "00" to "59".',
      type: "u16",
      values: tabulate(60, (minute) => packText(twoDigits(minute))),
    },
    {
      name: "SECONDS",
      comment: 'By 256ths of a minute: ":SSZ" for the last second that starts before this 256th ends.',
      type: "u32",
      values: lastStepOfCells(256, 60).map((second) => packText(`:${twoDigits(second)}Z`)),
    },
  ]);
  return { "v1/given.ts": code };
}
