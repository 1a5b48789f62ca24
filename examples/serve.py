"""Grades three candidates through `jbench serve`. Usage: python3 serve.py [COMMAND THAT RUNS JBENCH]"""

import json
import subprocess
import sys

RIGHT = """
export function run(rgb: u32, out: usize): i32 {
  store<u8>(out, 0x23);
  for (let place = 6; place > 0; place--, rgb >>= 4) {
    store<u8>(out + place, (rgb & 15) + select(48, 87, (rgb & 15) < 10));
  }
  return 7;
}"""
CANDIDATES = {"right": RIGHT, "upper case": RIGHT.replace("87", "55"), "unfinished": RIGHT[:-1]}

jbench = sys.argv[1:] or ["jbench"]
with subprocess.Popen(
    [*jbench, "serve"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
) as server:
    for name, source in CANDIDATES.items():
        request = {"id": name, "task": "color-hex", "language": "as", "source": source}
        print(json.dumps(request), file=server.stdin, flush=True)
    for _ in CANDIDATES:
        answer = json.loads(server.stdout.readline())
        print(f"{answer['id']}: {answer['verdict']}, reward {answer['reward']:.2f}")
