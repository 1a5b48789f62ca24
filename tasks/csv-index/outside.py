"""Writes random rows with Python's csv module, and reads them back with it.

Prints a line that names it, and then each 64 bytes of the text with the mask of where the reader's fields end.
"""

import csv
import io
import platform
import random
import sys

BLOCKS = 2**16
ALPHABETS = ["ab1 ", 'ab ",\n', '"', [chr(byte) for byte in range(1, 256) if byte != 13]]

random.seed(1)
written = io.StringIO(newline="")
writer = csv.writer(written, lineterminator="\n")
while written.tell() < 64 * BLOCKS:
    lengths = random.choices([0, 1, 3, 8, 20, 90], k=random.randint(2, 6))
    writer.writerow("".join(random.choices(random.choice(ALPHABETS), k=length)) for length in lengths)
text = written.getvalue()

ends = bytearray(len(text) // 8 + 1)
at = 0
for row in csv.reader(io.StringIO(text, newline=""), strict=True):
    for field in row:
        at += len(field) + (field.count('"') + 2 if text[at] == '"' else 0)
        ends[at // 8] |= 1 << at % 8
        at += 1

sys.stdout.buffer.write(f"csv of Python {platform.python_version()}\n".encode())
for block in range(BLOCKS):
    sys.stdout.buffer.write(text[64 * block : 64 * block + 64].encode("latin-1") + ends[8 * block : 8 * block + 8])
