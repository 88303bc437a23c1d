#!/bin/sh
# measure.sh PEERS [RUN]...: takes the manual's saved runs again, or those named. It needs a quiet
# machine for a quarter of an hour. docs/speed.md says what to put in the folder PEERS.
set -eu
runs=$(cd "$(dirname "$0")" && pwd)
root=${runs%/docs/runs}
# Working from there keeps this machine's folders out of the saved commands.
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

# The ports as they come, beside GNU yes and uutils.
ports() {
  save "$@" --add uutils=uu/bin/yes --only 'auto,uutils,GNU yes,binary'
}

"$root/scripts/make-binary.sh" "$PWD/yes-bun" >&2

save engines --reader pv --rounds 16 --add uutils=uu/bin/yes --add 'GNU 9.1=/usr/bin/yes'
ports readers --reader pv-C,drain --rounds 8 --baseline uutils
(PATH=$PWD/pv-1.12:$PATH && ports new-pv --reader pv --rounds 8 --baseline uutils)
ports sockets --to socket,tcp --rounds 12
ports jobs --bytes 2,100M --rounds 41 --add 'Bun binary=./yes-bun'
ports long-job --bytes 1G --rounds 9 --add 'Bun binary=./yes-bun'
ports disk --to file --dir /var/tmp --rounds 16 --baseline uutils
ports tmpfs --to file --dir /dev/shm --rounds 16 --baseline uutils
ports odd-line --reader pv --line abcdef --baseline uutils
save one-core --reader pv --pin 0 --baseline uutils --only auto,sync,uutils,GNU \
  --add uutils=uu/bin/yes --add 'GNU 9.1=/usr/bin/yes'
save sizes sizes --quick --rounds 6 --only sync
save lines lines --rounds 5
save probe backpressure --quick --only pipe
PATH=$system
save ladder ladder --rounds 3
