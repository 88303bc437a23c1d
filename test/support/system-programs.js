/**
 * The programs that the linters or some tests use, and that a bare Linux may lack, each with its Debian package.
 * Every test may count on bash, coreutils, grep, sed, find and tar.
 */
export const PACKAGES = {
  "apt-get": "apt",
  awk: "mawk",
  busybox: "busybox",
  cc: "gcc",
  chromium: "chromium",
  cmp: "diffutils",
  dash: "dash",
  "dpkg-deb": "dpkg",
  "GNU env": "coreutils",
  "GNU yes": "coreutils",
  git: "git",
  make: "make",
  mawk: "mawk",
  perl: "perl",
  prlimit: "util-linux",
  ps: "procps",
  pv: "pv",
  python3: "python3",
  script: "bsdutils",
  setsid: "util-linux",
  shellcheck: "shellcheck",
  strace: "strace",
  taskset: "util-linux",
  unshare: "util-linux",
};

/** Returns the packages that hold these programs, as words for apt-get. */
export const packagesOf = (programs) =>
  [...new Set(programs.map((program) => PACKAGES[program]))].sort().join(" ");
