import { z } from "zod";

const count = z.int().positive().optional();

/** For `basic`: how to sample, and when to stop. Whatever is absent is left to the provider, or has no limit. */
export const tuningSchema = z.object({
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().positive().max(1).optional(),
  seed: z.int().nonnegative().optional(),
  /** For one reply, reasoning included. */
  maxOutputTokens: count,
  /** For the run: tokens of all four kinds, and replies of the model. */
  maxTokens: count,
  maxTurns: count,
});

export type Tuning = z.infer<typeof tuningSchema>;

export const TUNING_FLAGS: Record<keyof Tuning, string> = {
  temperature: "--temperature",
  topP: "--top-p",
  seed: "--seed",
  maxOutputTokens: "--max-output-tokens",
  maxTokens: "--max-tokens",
  maxTurns: "--max-turns",
};

/** The settings that are given among other options, each with its flag. */
export function tuningFlags(options: Tuning): [flag: string, value: number][] {
  return Object.entries(TUNING_FLAGS).flatMap(([name, flag]) => {
    const value = options[name as keyof Tuning];
    return value === undefined ? [] : [[flag, value]];
  });
}
