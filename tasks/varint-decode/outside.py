"""Reads a string of varints from each line, in hex, with the reader of Protocol Buffers. See outside.ts."""

import sys

import google.protobuf
from google.protobuf.internal.decoder import _DecodeVarint
from google.protobuf.message import DecodeError


def decode(string):
    output, at = b"", 0
    while at < len(string):
        try:
            value, end = _DecodeVarint(string, at)
        except (IndexError, DecodeError):
            return "invalid"
        # Protocol Buffers reads up to ten bytes and 64 bits. These two limits are the task's own.
        if end - at > 5 or value >= 2**32:
            return "invalid"
        output, at = output + value.to_bytes(4, "little"), end
    return output.hex()


print("protobuf", google.protobuf.__version__)
print("\n".join(decode(bytes.fromhex(line)) for line in sys.stdin))
