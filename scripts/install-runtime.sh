#!/bin/sh
# Installs the runtimes named, at the versions pinned in package.json, as .runtimes/NAME/bin.
# Each has a prefix of its own: as a devDependency, `node` would replace the user's in npm scripts.
set -eu
cd "$(dirname "$0")/.."
# shellcheck source=scripts/lock.sh
. scripts/lock.sh
take_lock runtimes

for name; do
  pin=$(node -p 'require("./package.json").config.runtimes[process.argv[1]]' "$name")
  package=${pin%@*}
  prefix=.runtimes/$name
  [ -x "$prefix/bin/$package" ] && [ "$(cat "$prefix/pin")" = "$pin" ] && continue

  echo "Installing $pin into $prefix" >&2
  rm -rf "$prefix"
  mkdir -p "$prefix"
  printf '{"private":true,"allowScripts":{"%s":true}}\n' "$package" >"$prefix/package.json"
  (cd "$prefix" && npm install --prefix . --no-audit --no-fund --loglevel=error "$pin" >&2)
  "$prefix/node_modules/.bin/$package" --version >/dev/null
  echo "$pin" >"$prefix/pin"
  ln -s node_modules/.bin "$prefix/bin"
done
