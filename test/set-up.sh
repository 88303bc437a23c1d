#!/bin/sh
# Installs what the tests and the linters need. A tool that cannot be had is a failure, not a skip.
set -eu
cd "$(dirname "$0")/.."

missing=
for need in pv:pv strace:strace shellcheck:shellcheck chromium:chromium git:git \
  script:bsdutils taskset:util-linux bash:bash; do
  command -v "${need%:*}" >/dev/null || missing="$missing ${need#*:}"
done
if [ -n "$missing" ]; then
  if ! command -v apt-get >/dev/null; then
    echo "The tests need these programs:$missing" >&2
    exit 1
  fi
  echo "Installing with apt-get:$missing" >&2
  as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get update -qq
  # shellcheck disable=SC2086 # a list of package names
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq $missing >/dev/null
fi

if [ -z "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ] ||
  [ ! -d node_modules/tap ]; then
  npm ci --include=dev --no-audit --no-fund --loglevel=error
fi
bench/run/install-runtime.sh bun deno node20 node26
