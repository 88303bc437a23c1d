#!/bin/sh
# measure.sh PEERS [RUN]...: takes the manual's saved runs again, or those named. All of them need a
# quiet machine for about 20 minutes. docs/speed.md says what to put in the folder PEERS.
#
# A RUN is the name of a file here, such as `sockets`. The README's figures are taken in three
# sittings of about 3 minutes: `sitting-1` names the runs headline-1, loops-1 and library-1.
set -eu
runs=$(cd "$(dirname "$0")" && pwd)
root=${runs%/docs/runs}
# The runs start in PEERS, so that the saved commands hold relative paths.
cd "${1:?usage: measure.sh PEERS [RUN]...}"
shift
wanted=" $* "
for name; do
  case $name in sitting-[123]) continue ;; esac
  [ -f "$runs/$name.json" ] || { echo "measure.sh: there is no run '$name'" >&2 && exit 2; }
done
system=$root/.runtimes/node26/bin:$PATH
usual=$PWD/gnu/bin:$system
PATH=$usual

# This is the way of printing that the README's figure for the library is about.
library='yes-ports/stdout template'

# keep NAME COMMAND...: saves what the command prints. A command that fails leaves the old run alone.
keep() {
  name=$1
  shift
  case $wanted in "  " | *" $name "* | *" sitting-${name##*-} "*) ;; *) return ;; esac
  echo "Taking $name" >&2
  "$@" >"$name.json"
  mv "$name.json" "$runs/"
}

save() {
  name=$1
  shift
  keep "$name" "$root/compare.sh" "$@" --json -
}

# This runs each port's default engine beside GNU yes and uutils.
ports() {
  save "$@" --add uutils=uu/bin/yes --only 'auto,uutils,GNU yes'
}

# This adds the one-file build of the Bun port to them.
whole_jobs() {
  save "$@" --add uutils=uu/bin/yes --add 'Bun binary=./yes-bun' --only 'auto,uutils,GNU yes,binary'
}

# This runs the ports beside every peer, and beside their own trick in C.
with_peers() {
  save "$@" --add uutils=uu/bin/yes --add 'GNU 9.1=/usr/bin/yes' --add 'C control=./control'
}

# with_path PATH COMMAND...
with_path() {
  PATH=$1
  shift
  "$@"
  PATH=$usual
}

peers='GNU,uutils,control'
sitting() {
  with_peers "headline-$1" --reader pv --rounds 9 --only "$peers,native,auto,zero-copy,console.log"
  # The lessons make plain writes, so they race the system's GNU yes, which does too.
  with_path "$system" save "loops-$1" ladder --rounds 8 --duration 0.3 --only '06- node,07-,10-'
  save "library-$1" lines --rounds 7 --only \
    "$library CSV,=console.log on node CSV,=console.log on deno CSV,=console.log on bun CSV"
}

"$root/scripts/make-binary.sh" "$PWD/yes-bun" >&2
cc -O2 -o control "$runs/control.c"

# The other runs stand between the sittings, so that the sittings meet the machine at different times.
sitting 1
with_peers engines --reader pv,pv-C --rounds 5 --only "$peers,native,auto,zero-copy,sync"
ports readers --reader drain --rounds 6 --baseline uutils
with_path "$PWD/pv-1.12:$usual" ports new-pv --reader pv --rounds 6 --baseline uutils
ports sockets --to socket,tcp --rounds 6
whole_jobs jobs --bytes 2,100M --rounds 21
whole_jobs long-job --bytes 1G --rounds 6
whole_jobs disk --to file --dir /var/tmp --rounds 5
save sizes sizes --quick --rounds 4 --only sync
with_path "$system" save ladder ladder --rounds 3 --duration 0.3
sitting 2
save lines lines --rounds 4 --only 'CSV,long strings,filter'
save reads reads --rounds 4 --only 'loop 000,loop 6.5,readFile all 000,readFile all 6.5,pool 000,pool 6.5'
save probe backpressure --quick --only pipe
with_path "$system" keep replay node "$root/scripts/record-replay.js"
sitting 3
