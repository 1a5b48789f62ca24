#!/usr/bin/env bash
# Installs the pinned Harbor in .venv beside this file. It needs Python 3.12, which may come from conda-forge.
set -euo pipefail
cd "$(dirname "$0")"
if [[ -x .venv/bin/pip ]]; then
  :
elif python3 -c 'import sys; sys.exit(sys.version_info < (3, 12))'; then
  python3 -m venv .venv
elif command -v micromamba >/dev/null; then
  micromamba create --quiet --yes --prefix "$PWD/.venv" --override-channels --channel conda-forge python=3.12 pip
else
  echo "Harbor needs Python 3.12 or later. Make that your python3, or install micromamba." >&2
  exit 1
fi
.venv/bin/pip install --quiet --no-deps --no-compile --root-user-action ignore -r requirements.txt
