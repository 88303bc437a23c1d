#!/bin/sh
# measure.sh PEERS [RUN]...: takes the manual's saved runs again, or those named. It needs a quiet
# machine for about 20 minutes. docs/speed.md says what to put in the folder PEERS.
set -eu
runs=$(cd "$(dirname "$0")" && pwd)
root=${runs%/docs/runs}
# The runs start in PEERS, so that the saved commands hold relative paths.
cd "$1"
shift
wanted=" $* "
system=$root/.runtimes/node26/bin:$PATH
PATH=$PWD/gnu/bin:$system

save() {
  name=$1
  shift
  case $wanted in "  " | *" $name "*) ;; *) return ;; esac
  "$root/compare.sh" "$@" --json - >"$runs/$name.json"
}

# This runs each port's default engine beside GNU yes and uutils.
ports() {
  save "$@" --add uutils=uu/bin/yes --only 'auto,uutils,GNU yes'
}

# This adds the one-file build of the Bun port to them.
whole_jobs() {
  save "$@" --add uutils=uu/bin/yes --add 'Bun binary=./yes-bun' --only 'auto,uutils,GNU yes,binary'
}

"$root/scripts/make-binary.sh" "$PWD/yes-bun" >&2
save headline --reader pv,pv-C --rounds 14 --add uutils=uu/bin/yes --add 'GNU 9.1=/usr/bin/yes'
ports readers --reader drain --rounds 8 --baseline uutils
(PATH=$PWD/pv-1.12:$PATH && ports new-pv --reader pv --rounds 8 --baseline uutils)
ports sockets --to socket,tcp --rounds 10
whole_jobs jobs --bytes 2,100M --rounds 41
whole_jobs long-job --bytes 1G --rounds 9
whole_jobs disk --to file --dir /var/tmp --rounds 8
save sizes sizes --quick --rounds 6 --only sync
save lines lines --rounds 8 --only 'CSV,long strings,filter'
save reads reads --rounds 4 --only 'loop 000,loop 6.5,readFile all 000,readFile all 6.5,pool 000,pool 6.5'
save probe backpressure --quick --only pipe
PATH=$system
save ladder ladder --rounds 5
case $wanted in "  " | *" replay "*) node "$root/scripts/record-replay.js" >"$runs/replay.json" ;; esac
