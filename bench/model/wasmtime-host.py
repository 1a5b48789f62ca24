"""The host that `Engine` describes, for Wasmtime. With `compile FILE...`, it replaces each module by machine code."""

import sys
import time
from pathlib import Path

import wasmtime

SLICE_AT = 2**16

engine = wasmtime.Engine()
if sys.argv[1] == "compile":
    for path in map(Path, sys.argv[2:]):
        path.write_bytes(wasmtime.Module(engine, path.read_bytes()).serialize())
    sys.exit()

count = int(sys.argv[1])
slices = [bytearray(Path(path).read_bytes()) for path in sys.argv[2 : 2 + count]]
store = wasmtime.Store(engine)
loops = []
for path in sys.argv[2 + count :]:
    module = wasmtime.Module.deserialize(engine, Path(path).read_bytes())
    exports = wasmtime.Instance(store, module, []).exports(store)
    loops.append((exports["memory"], exports["slice"]))

for line in sys.stdin:
    file, index = map(int, line.split())
    memory, run = loops[file]
    memory.write(store, slices[index], SLICE_AT)
    # A call from Python takes tens of microseconds. The bare loop's time holds as much, and is taken off.
    before = time.thread_time_ns()
    run(store, len(slices[index]))
    print(time.thread_time_ns() - before, flush=True)
