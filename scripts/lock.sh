# shellcheck shell=sh
# Lets one install into the checkout run at a time. Source it in the project's root.

# take_lock NAME: waits for the lock, and holds it until the shell exits.
take_lock() {
  mkdir -p .runtimes
  lock=$PWD/.runtimes/$1.lock
  # Making a link is atomic, and this one names its owner, so a lock left by a kill can be broken.
  until ln -s "$$" "$lock" 2>/dev/null; do
    [ -w .runtimes ] || { echo "Cannot install: $PWD/.runtimes is not writable" >&2 && exit 1; }
    owner=$(readlink "$lock") || continue
    if kill -0 "$owner" 2>/dev/null; then sleep 1; else rm -f "$lock"; fi
  done
  trap 'rm -f "$lock"' EXIT
}

trap 'exit 130' INT
trap 'exit 143' TERM
