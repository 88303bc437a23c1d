#!/bin/sh
# Linters on all the code; type checkers on the source, each folder with its own globals only.
set -eu
cd "$(dirname "$0")/.."
if ! command -v shellcheck >/dev/null; then
  echo "Linting needs shellcheck. On Debian or Ubuntu, get it with: apt-get install shellcheck" >&2
  exit 1
fi
node test/set-up.js lint
PATH=$PWD/node_modules/.bin:$PWD/.runtimes/deno/bin:$PATH

biome ci --error-on-warnings .
shellcheck -x .ci/run compare.sh bin/* scripts/*.sh scripts/*/*.sh docs/runs/*.sh test/lint.sh test/fixtures/cases/*.sh
for project in . shared/stdout node bun bench lessons; do
  echo "tsc $project"
  tsc -p "$project"
done
deno check deno/yes.ts lessons/07-* lessons/08-*

for package in . shared/stdout; do
  publint --strict "$package"
  attw --pack "$package" --quiet
done

# Deno's std is on JSR, which some networks cannot reach.
if timeout 30 deno cache --quiet lessons/09-* 2>/dev/null; then
  deno check lessons/09-*
else
  echo "Not type-checked: lessons/09-deno-write-all.ts, because JSR cannot be reached"
fi
