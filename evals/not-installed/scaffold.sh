#!/bin/sh
set -eu
git init -q
python3 -m venv .venv
