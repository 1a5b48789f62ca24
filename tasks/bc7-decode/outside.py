"""Decodes the BC7 blocks on standard input with Pillow. Writes a line that names it, and then the pixels."""

import sys

import PIL
from PIL import Image

blocks = sys.stdin.buffer.read()
# In an image that is one block wide, the pixels of each block lie together.
image = Image.frombytes("RGBA", (4, 4 * (len(blocks) // 16)), blocks, "bcn", 7)
sys.stdout.buffer.write(f"Pillow {PIL.__version__}\n".encode() + image.tobytes())
