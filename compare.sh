#!/bin/sh
# The front door to every benchmark: ./compare.sh --help. Set-up and dispatch only.
set -eu
self=$(command -p readlink -f -- "$0")
root=${self%/*}

# Only a checkout has the lockfile, and only a checkout may be installed into.
if [ -f "$root/package-lock.json" ] && command -v npm >/dev/null; then
  if [ -z "$(find "$root/node_modules/.package-lock.json" -newer "$root/package-lock.json" 2>/dev/null)" ]; then
    echo "Installing the report libraries into node_modules" >&2
    (cd "$root" && npm ci --omit=dev --no-audit --no-fund --loglevel=error >&2)
  fi
  export YES_PORTS_INSTALL_RUNTIMES=1
fi
exec "$root/bin/yes-compare" "$@"
