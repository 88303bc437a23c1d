#!/bin/sh
# make-binary.sh [FILE]: the Bun port as one executable, ./yes-bun by default. Bytecode halves its start-up.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
binary=${1:-yes-bun}
case $binary in /*) ;; *) binary=${INIT_CWD:-$PWD}/$binary ;; esac
if ! bun=$(command -v bun); then
  bun=$root/.runtimes/bun/bin/bun
  "$root/scripts/install-runtime.sh" bun
fi
# The two --no flags keep it from reading .env and bunfig.toml in whatever folder it is run.
exec "$bun" build --compile --bytecode --format=esm --minify \
  --no-compile-autoload-dotenv --no-compile-autoload-bunfig "$root/bun/yes.ts" --outfile "$binary"
