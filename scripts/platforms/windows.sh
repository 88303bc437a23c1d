#!/bin/sh
# windows.sh CACHE: a Windows Node drives the tests under Wine, so that the pipes are Windows' own.
set -eu
root=$1/wine
drive=$root/prefix/drive_c
mkdir -p "$root/proc" "$root/dev" "$root/tmp" "$root/prefix"
mount -t proc proc "$root/proc"
mount --rbind /dev "$root/dev"
mount -t tmpfs -o size=1g tmpfs "$root/tmp"

# Wine 10 needs a newer C library than this system may have, so it runs in its own root.
cat >"$root/tmp/enter" <<'END'
export HOME=/tmp PATH=/usr/bin LANG=C.UTF-8 XDG_RUNTIME_DIR=/tmp WINEPREFIX=/prefix WINEDEBUG=-all
export WINEDLLOVERRIDES=mscoree,mshtml= DENO_NO_UPDATE_CHECK=1 BUN_ENABLE_CRASH_REPORTING=0 NO_COLOR=1
export TEST_RUNTIMES='C:\runtimes'
END
inside() {
  env -i "$(command -v chroot)" "$root" /usr/bin/sh -ec ". /tmp/enter; $1"
}

if [ ! -f "$root/.configured" ]; then
  for name in bin lib lib64; do ln -sfn "usr/$name" "$root/$name"; done
  ln -sf wine-stable "$root/usr/bin/wine"
  ln -sf wineserver-stable "$root/usr/bin/wineserver"
  echo root:x:0:0::/tmp:/bin/sh >"$root/etc/passwd"
  inside 'sh /libwine-control/postinst configure; wine wineboot --init; wineserver --wait' </dev/null >/dev/null 2>&1
  touch "$root/.configured"
fi

# Everything is put on drive C:, because on Z: a program would find Linux's /proc.
mkdir -p "$drive/project" "$drive/runtimes"
mount --bind -o ro . "$drive/project"
mount --bind -o ro "$1/windows" "$drive/runtimes"
for temporary in "$drive"/users/*/AppData/Local; do mount -t tmpfs -o size=1g tmpfs "$temporary" && mkdir "$temporary/Temp"; done

status=0
# The output goes to a file, because under Wine Node cannot use a Unix pipe as its own stdout.
inside 'wineserver --persistent; cd /prefix/drive_c; wine runtimes/node26/bin/node.exe project/test/run.js portable </dev/null >/tmp/log 2>&1' || status=1
cat "$root/tmp/log"
WINE_ROOT=$root node test/platforms/windows-console.js || status=1
exit $status
