# shellcheck shell=sh
# yes-node, yes-deno and yes-bun share this launcher. It passes on two things that a runtime's
# start-up would hide: a closed stdout, and ignored signals.

# launch ADVICE RUNTIME [ARGUMENT]...
launch() {
  advice=$1
  shift
  if ! command -v "$1" >/dev/null; then
    echo "yes-$1: $1 is not on PATH. $advice" >&2
    exit 127
  fi

  # A runtime would reopen a closed stdout on /dev/null and write for ever. One that is open for
  # reading fails the way a closed one does.
  { true 3>&1; } 2>/dev/null || exec 1</dev/null

  # The runtimes overwrite the signal actions and the mask that they inherit.
  export YES_PORTS_SIGIGN=0
  if [ -r /proc/self/status ]; then
    while read -r field value; do
      case $field in SigBlk: | SigIgn:)
        # The last seven hex digits cover the standard signals, and are safe in 32-bit arithmetic.
        YES_PORTS_SIGIGN=$((YES_PORTS_SIGIGN | 0x${value#"${value%???????}"}))
        [ "$field" = SigIgn: ] && break
      esac
    done </proc/self/status
  fi

  # Settings meant for the user's own programs could print, preload code or slow the start.
  unset NODE_OPTIONS NODE_EXTRA_CA_CERTS BUN_OPTIONS
  exec "$@"
}
