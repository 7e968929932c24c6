#!/bin/sh
set -eu
git init -q
npm install --silent js-yaml@4.1.0
mkdir .ll
echo '{"learning_tests": {"discoverability": {"mode": "block"}}}' >.ll/ll-config.json
