#!/bin/sh
# Installs all the npm packages, those for development too, unless they are up to date.
set -eu
cd "$(dirname "$0")/.."
# compare.sh installs only what the benchmarks need, which leaves tap out.
is_installed() {
  [ -d node_modules/tap ] &&
    [ -n "$(find node_modules/.package-lock.json -newer package-lock.json 2>/dev/null)" ]
}

is_installed && exit 0
# Git Bash has no links to make a lock of, and no compare.sh runs there to race with.
case $(uname) in MINGW* | MSYS*) ;; *)
  # shellcheck source=scripts/lock.sh
  . scripts/lock.sh
  take_lock packages
  # Another run may have installed them while this one waited.
  is_installed && exit 0
  ;;
esac
echo "Installing the npm packages into node_modules" >&2
npm ci --include=dev --no-audit --no-fund --loglevel=error
