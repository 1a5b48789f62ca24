import { InvalidArgumentError, Option } from "commander";
import { TEXT_LANGUAGES } from "../compilers/languages.js";
import { DURATION_ADVICE, parseDuration } from "../harness/run/duration.js";

/** Parses the value of an option such as --threads. */
export function positiveInteger(text: string): number {
  if (!/^[1-9]\d{0,8}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 up.");
  return Number(text);
}

/** Parses the value of an option such as --max-time, into seconds. */
export function duration(text: string): number {
  const seconds = parseDuration(text);
  if (seconds === undefined) throw new InvalidArgumentError(DURATION_ADVICE);
  return seconds;
}

export function dollars(text: string): number {
  const amount = /^\$?\d{1,9}(\.\d+)?$/.test(text) ? Number(text.replace("$", "")) : 0;
  if (amount === 0) throw new InvalidArgumentError("Give US dollars above zero, such as 20 or 0.5.");
  return amount;
}

export function languageOption(): Option {
  return new Option("--lang <language>", "of the starting solution (default: the given's)").choices(
    TEXT_LANGUAGES,
  );
}

export function startOption(): Option {
  return new Option("--start <start>", "the given (score 0), or a plain version below it").choices([
    "given",
    "plain",
  ]);
}
