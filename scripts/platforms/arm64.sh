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
  # shellcheck disable=SC2016 # for the launcher to expand
  printf '#!/bin/sh\nexec "$QEMU_CACHE/qemu/usr/bin/qemu-aarch64" -cpu cortex-a72 -L "$QEMU_CACHE/arm64-libraries" "$QEMU_CACHE/%s" "$@"\n' \
    "${program#"$cache/"}" >"$launcher"
  chmod +x "$launcher"
done
QEMU_CACHE=$cache DENO_DIR=$TMPDIR/deno TEST_RUNTIMES=$TMPDIR/runtimes node test/run.js portable
