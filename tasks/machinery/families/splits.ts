export const SPLITS = ["train", "test"] as const;

export type Split = (typeof SPLITS)[number];

/** No split's name begins another's, so no two splits share a seed. Trainers rely on these, so they never change. */
export const seedOf = (split: Split, index: number): string => `${split}-${index}`;

/** Whether a model may have been trained on this seed's draws. A protocol refuses such a seed. */
export const isTrainingSeed = (seed: string): boolean => seed.startsWith("train");
