#!/bin/sh
# arm64.sh CACHE: this machine's Node drives the tests, and each runtime is an arm64 build under qemu.
set -eu
cache=$1
export TMPDIR="$cache/tmp"
mkdir -p "$TMPDIR"
mount -t tmpfs -o size=1g tmpfs "$TMPDIR"

# The kernel cannot start those builds by itself, so each gets a launcher.
for program in "$cache"/arm64/*/bin/*; do
  launcher=$TMPDIR/runtimes/${program#"$cache/arm64/"}
  mkdir -p "${launcher%/*}"
  printf '#!/bin/sh\nexec "%s" -cpu cortex-a72 -L "%s" "%s" "$@"\n' \
    "$cache/qemu/usr/bin/qemu-aarch64" "$cache/arm64-libraries" "$program" >"$launcher"
  chmod +x "$launcher"
done
TEST_RUNTIMES=$TMPDIR/runtimes node test/run.js portable
