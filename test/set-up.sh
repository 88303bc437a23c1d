#!/bin/sh
# set-up.sh tests|lint|runtimes|packages: installs what that needs. A tool that cannot be had is a
# failure, not a skip.
set -eu
cd "$(dirname "$0")/.."

programs=
runtimes="bun deno node20 node26"
case $1-$(uname) in
  lint-*) programs=shellcheck:shellcheck runtimes=deno ;;
  packages-*) runtimes= ;;
  *-MINGW* | *-MSYS*) runtimes=windows ;;
  tests-Linux)
    programs="pv:pv git:git bash:bash ps:procps strace:strace chromium:chromium python3:python3 perl:perl"
    programs="$programs script:bsdutils taskset:util-linux busybox:busybox dash:dash"
    ;;
  tests-*) programs="pv:pv git:git bash:bash ps:procps" ;;
esac

missing=
for need in $programs; do
  command -v "${need%:*}" >/dev/null || missing="$missing ${need#*:}"
done
if [ -n "$missing" ]; then
  if ! command -v apt-get >/dev/null; then
    echo "Please install these programs:$missing" >&2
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
if [ "$runtimes" = windows ]; then
  scripts/fetch-runtimes.sh windows .runtimes
else
  # shellcheck disable=SC2086 # a list of names
  scripts/install-runtime.sh $runtimes
fi
