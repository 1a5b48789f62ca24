import { CHANNELS, COLUMNS, type Format, PIXEL, ROWS } from "../pixel-convert/format.js";
import { fullRange } from "../pixel-convert/mechanisms/matrices.js";

export const GOAL =
  "Convert 32 pixels of a JPEG image from planes of YCbCr to RGBA, exactly as libjpeg does.";

/** JFIF's matrix, to the five decimals that libjpeg takes, in its 16-bit fixed point. */
const FACTORS = [1.402, -0.34414, -0.71414, 1.772].map((real) => Math.round(real * 2 ** 16));

const conversion = fullRange(8, 8, PIXEL, FACTORS);

export const JFIF: Format = {
  introduction:
    "A JPEG decoder ends by converting each pixel from YCbCr to RGB. This is that step for planes of equal size (4:4:4), with the rounding of libjpeg and libjpeg-turbo.",
  inputBytes: 3 * COLUMNS * ROWS,
  modeBits: 0,
  target: CHANNELS,
  modes: [
    {
      name: "jfif",
      conversion,
      share: 1,
      planes: conversion.samples.map(({ name, width, cell }, n) => ({
        start: n * COLUMNS * ROWS,
        cell,
        pieces: [{ sample: name, low: 0, width }],
        packing: "little-endian",
        order: "rows",
      })),
    },
  ],
};
