#!/bin/sh
# This script installs what the benchmarks need, and then runs them. See ./compare.sh --help.
set -eu
self=$(command -p readlink -f -- "$0")
root=${self%/*}

is_stale() {
  [ -z "$(find "$root/node_modules/.package-lock.json" -newer "$root/package-lock.json" 2>/dev/null)" ]
}

# Help and the version need no package. The words after -- belong to another program.
only_asks() {
  [ "${1-}" = help ] && return
  for word; do
    case $word in
    --) break ;;
    --help | -h | --version) return 0 ;;
    esac
  done
  return 1
}

# Only a checkout has the lockfile, and only a checkout may be installed into.
if ! only_asks "$@" && [ -f "$root/package-lock.json" ] && command -v npm >/dev/null; then
  trap 'exit 130' INT
  if is_stale; then (
    cd "$root"
    # shellcheck source=scripts/lock.sh
    . scripts/lock.sh
    take_lock packages
    # Another run may have installed them while this one waited.
    is_stale || exit 0
    echo "Installing the report libraries into node_modules"
    npm ci --omit=dev --no-audit --no-fund --loglevel=error
  ) </dev/null >&2; fi
  export YES_PORTS_INSTALL_RUNTIMES=1
fi
exec "$root/bin/yes-compare" "$@"
