#!/bin/sh
# Unpacks the system's own package of pv as .runtimes/pv/bin/pv, where apt is present. It needs no
# root, and changes nothing outside the clone.
set -eu
cd "$(dirname "$0")/.."
prefix=$PWD/.runtimes/pv
is_installed() { "$prefix/bin/pv" --version >/dev/null 2>&1; }

is_installed && exit 0
command -v apt-get >/dev/null && command -v dpkg-deb >/dev/null || exit 1
# shellcheck source=scripts/lock.sh
. scripts/lock.sh
take_lock pv
# Another run may have installed it while this one waited.
is_installed && exit 0

echo "Fetching pv with apt into .runtimes/pv" >&2
rm -rf "$prefix"
work=$prefix/apt
trap 'rm -rf "$work" "$lock"' EXIT
mkdir -p "$work/lists/partial" "$work/cache/archives/partial" "$prefix/bin"
cd "$work"

# The hooks of `apt-get update` look after the system's own cache, so they are turned off.
echo '#clear APT::Update::Pre-Invoke; #clear APT::Update::Post-Invoke;
#clear APT::Update::Post-Invoke-Success;' >no-hooks.conf
# apt keeps the current user for its downloads, because no other may be able to write in the clone.
# The short waits let a machine that is offline go on without pv.
apt() {
  apt-get -qq -c no-hooks.conf -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)" \
    -o Acquire::Retries=0 -o Acquire::http::Timeout=15 -o Acquire::Languages=none "$@" >/dev/null 2>&1
}

# The system's package lists may be missing or stale. apt then gets lists of its own, in the clone.
# One source that cannot be reached makes the update fail, but the others may still have pv.
if ! apt download pv; then
  apt -o Dir::State::Lists="$work/lists" update || true
  apt -o Dir::State::Lists="$work/lists" download pv
fi
dpkg-deb --extract pv_*.deb unpacked
# pv may need a library that this system lacks.
unpacked/usr/bin/pv --version >/dev/null 2>&1
mv unpacked/usr/bin/pv "$prefix/bin/pv"
