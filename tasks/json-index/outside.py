"""Runs simdjson's first stage on a random jumble of JSON's pieces. Needs g++ and Debian's libsimdjson-dev, on x86.

Prints a line that names it, and then each 64 bytes of the text with the mask of its structural indexes.
"""

import pathlib
import random
import subprocess
import sys
import tempfile

BLOCKS = 2**16
ESCAPES = ['\\"', "\\\\", "\\n", "\\,", "\\ "]
OUTSIDE = [*"{}[]:, \t\n\r" * 8, *ESCAPES * 4, "é", *(chr(byte) for byte in range(128) if chr(byte) not in '"\\')]
# The first stage gives up on a control byte in a string, and on a string that is left open.
INSIDE = [*ESCAPES * 8, "é", *(chr(byte) for byte in range(32, 128) if chr(byte) not in '"\\')]

random.seed(1)
text = bytearray()
while len(text) < 64 * BLOCKS:
    between = random.choices(OUTSIDE, k=random.choice([0, 1, 2, 8, 30]))
    within = random.choices(random.choice([INSIDE, INSIDE, ESCAPES]), k=random.choice([0, 1, 5, 20, 70]))
    text += "".join([*between, '"', *within, '"']).encode()

with tempfile.TemporaryDirectory() as folder:
    program = pathlib.Path(folder, "first-stage")
    source = pathlib.Path(__file__).with_name("first-stage.cpp")
    subprocess.run(["g++", "-std=c++17", source, "-lsimdjson", "-o", program], check=True)
    software, *indexes = subprocess.run([program], input=text, stdout=subprocess.PIPE, check=True).stdout.splitlines()

starts = bytearray(len(text) // 8 + 1)
for at in map(int, indexes):
    starts[at // 8] |= 1 << at % 8

sys.stdout.buffer.write(software + b"\n")
for block in range(BLOCKS):
    sys.stdout.buffer.write(text[64 * block : 64 * block + 64] + starts[8 * block : 8 * block + 8])
