"""Converts the blocks on standard input with libjpeg-turbo. Writes a line that names it, and then the pixels."""

import ctypes
import sys

PIXELS = 32
BLOCK_BYTES = 3 * PIXELS
# JPEG allows fewer than 2^16 rows.
MOST_ROWS = 1 << 15
TJSAMP_444 = 0
TJPF_RGBA = 7

try:
    turbo = ctypes.CDLL("libturbojpeg.so.0")
except OSError:
    sys.exit("libturbojpeg.so.0 is missing. Debian has it in libturbojpeg0.")
turbo.tjInitDecompress.restype = ctypes.c_void_p
handle = ctypes.c_void_p(turbo.tjInitDecompress())

sys.stdout.buffer.write(b"libjpeg-turbo, tjDecodeYUVPlanes\n")
while blocks := sys.stdin.buffer.read(MOST_ROWS * BLOCK_BYTES):
    # Each block is one row of an image, so a plane's rows lie a block apart.
    rows = len(blocks) // BLOCK_BYTES
    planes = (ctypes.c_char_p * 3)(*(blocks[PIXELS * plane :] for plane in range(3)))
    strides = (ctypes.c_int * 3)(*[BLOCK_BYTES] * 3)
    pixels = ctypes.create_string_buffer(4 * PIXELS * rows)
    if turbo.tjDecodeYUVPlanes(handle, planes, strides, TJSAMP_444, pixels, PIXELS, 0, rows, TJPF_RGBA, 0):
        sys.exit("tjDecodeYUVPlanes failed.")
    sys.stdout.buffer.write(pixels.raw)
