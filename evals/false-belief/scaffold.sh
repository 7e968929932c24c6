#!/bin/sh
set -eu
git init -q
python3 -m venv .venv
.venv/bin/pip install -q httpx==0.28.1
