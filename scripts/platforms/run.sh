#!/bin/sh
# run.sh [windows] [arm64]: runs the portable tests under emulation. The emulators are unpacked
# into a cache folder, and nothing is installed on this system.
set -eu
cd "$(dirname "$0")/../.."
cache=${XDG_CACHE_HOME:-$HOME/.cache}/yes-ports
[ $# != 0 ] || set -- windows arm64

refuse() {
  echo "test:platforms needs $1" >&2
  exit 2
}

[ -f /etc/apt/sources.list.d/debian.sources ] ||
  refuse "Debian 12 or later, from whose archive it takes Wine and qemu. A debian container will do."
[ "$(uname -m)" = x86_64 ] || refuse "an x86-64 machine."
unshare --mount --net --pid --fork true 2>/dev/null ||
  refuse "root, with the right to make namespaces (in a container: --privileged)."
command -v ip >/dev/null || refuse "the program ip, from the package iproute2."
mkdir -p "$cache"
# These sizes are in KiB. With Wine, its prefix and eight runtimes, the cache comes to 3.5 GB.
[ $(($(df -Pk "$cache" | awk 'NR == 2 { print $4 }') + $(du -sk "$cache" | cut -f1))) -gt 5000000 ] ||
  refuse "5 GB free in $cache (set XDG_CACHE_HOME for another place)."

# unpack SUITE ARCHITECTURE NAME PACKAGE...: unpacks the packages and their dependencies into $cache/NAME.
unpack() (
  suite=$1 architecture=$2 root=$cache/$3
  shift 3
  [ -f "$root/.unpacked" ] && exit
  echo "Unpacking $* ($suite, $architecture) into $root" >&2
  state=$root.apt
  trap 'rm -rf "$state"' EXIT
  mkdir -p "$root" "$state/lists/partial" "$state/archives/partial" "$state/sources"
  : >"$state/status"
  sed -e '/^$/q' -e "s/^Suites:.*/Suites: $suite/" /etc/apt/sources.list.d/debian.sources >"$state/sources/debian.sources"
  apt() {
    apt-get -qq -o APT::Sandbox::User=root -o "APT::Architecture=$architecture" -o "APT::Architectures=$architecture" \
      -o Dir::Etc::sourcelist=/dev/null -o "Dir::Etc::sourceparts=$state/sources" -o "Dir::Cache=$state" \
      -o "Dir::State::lists=$state/lists" -o "Dir::State::status=$state/status" "$@" >/dev/null
  }
  apt update
  apt install --yes --download-only --no-install-recommends "$@"
  for package in "$state"/archives/*.deb; do
    dpkg --extract "$package" "$root"
    case $package in */libwine_*) dpkg --control "$package" "$root/libwine-control" ;; esac
  done
  touch "$root/.unpacked"
)

# isolated SCRIPT: runs it with its own loopback network and mounts, and leaves no process afterwards.
isolated() {
  unshare --mount --net --pid --fork --kill-child --mount-proc \
    sh -c 'ip link set lo up && exec "$@"' sh "scripts/platforms/$1" "$cache"
}

node test/set-up.js packages
status=0
for system; do
  scripts/fetch-runtimes.sh "$system" "$cache/$system"
  if [ "$system" = windows ]; then
    unpack trixie amd64 wine wine wine64 dash coreutils libc-bin
  else
    unpack trixie amd64 qemu qemu-user
    unpack bookworm arm64 arm64-libraries libc6 libstdc++6 libatomic1
  fi
  echo "== $system, emulated"
  isolated "$system.sh" || status=1
done
exit $status
