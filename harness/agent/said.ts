import { z } from "zod";

/** One piece of an agent's conversation, in the form that all agents share. */
export const saidSchema = z.object({
  /** A `command` is the call of any tool, and an `output` its result. A `note` is no word of the model's. */
  kind: z.enum(["message", "reasoning", "command", "output", "note"]),
  text: z.string(),
  /** The tool, if it is not the shell. `text` is then its input. */
  tool: z.string().max(200).optional(),
  /** The same in a command and in its output. */
  call: z.string().max(200).optional(),
  subagent: z.literal(true).optional(),
});

export type Said = z.infer<typeof saidSchema>;
