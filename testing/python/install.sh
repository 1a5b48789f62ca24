#!/usr/bin/env bash
# Installs the pinned checkers, and the packages that the examples are tested against, in .venv beside this file.
set -euo pipefail
cd "$(dirname "$0")"
python3 -m venv .venv
.venv/bin/pip install --quiet --no-deps --no-compile -r requirements.txt
