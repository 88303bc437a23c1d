// The one environment of the tests, their set-up and all their children. It takes from the user only
// what is listed here, and has a home folder of its own, so no start-up file or cache is found.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, isAbsolute, join, sep } from "node:path";
import { registrySettings } from "./npm-registry.js";

const WINDOWS = process.platform === "win32";

/** What the system needs in order to run programs, and the tests' own settings. */
const KEPT =
  /^(TMPDIR|LD_LIBRARY_PATH|TEMP|TMP|SystemRoot|SystemDrive|ComSpec|PATHEXT|WINE\w+|TEST_RUNTIMES|FULL_TESTS)$/i;
/** Only a child that installs gets these. A proxy would come between a test and its own server. */
const NETWORK = /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;

const usersVariables = (pattern) =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => pattern.test(name)));

/** Fills an empty folder with the means to reach Node, npm and the user's registry. Returns it. */
export function furnishHome(home) {
  writeFileSync(join(home, ".npmrc"), registrySettings(), { mode: 0o600 });
  writeFileSync(join(home, "network.json"), JSON.stringify(usersVariables(NETWORK)));
  if (WINDOWS) return home;
  // A version manager's `node` and `npm` work only in the user's real home.
  mkdirSync(join(home, "bin"));
  symlinkSync(process.execPath, join(home, "bin/node"));
  const npm = process.env.npm_execpath;
  if (npm?.endsWith("npm-cli.js")) symlinkSync(npm, join(home, "bin/npm"));
  return home;
}

/** Returns the proxies and certificates that the user had when this home was furnished. */
export const networkOf = (home) => JSON.parse(readFileSync(join(home, "network.json"), "utf8"));

/** The user's own folders come last, because they hold wrappers that depend on the real home. */
function usersPath() {
  const isPersonal = (folder) => folder.startsWith(process.env.HOME + sep);
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.sort((a, b) => isPersonal(a) - isPersonal(b));
}

/** Programs are looked for in the folders `first`, then on the user's PATH, and then in `last`. */
export function environmentOf(home, { first, last }) {
  const path = new Set([...first, join(home, "bin"), ...usersPath(), ...last]);
  return {
    ...usersVariables(KEPT),
    PATH: [...path].join(delimiter),
    YES_TEST_HOME: home,
    HOME: home,
    ...(WINDOWS && { USERPROFILE: home, APPDATA: home, LOCALAPPDATA: home }),
    SHELL: "/bin/sh",
    // A first-level bash whose stdin is a socket takes itself for a remote shell, and reads /etc/bash.bashrc.
    SHLVL: "1",
    LC_ALL: "C",
    TZ: "UTC",
    TERM: "xterm",
    NO_COLOR: "1",
    DENO_DIR: join(home, "deno"),
    DENO_NO_UPDATE_CHECK: "1",
    BUN_ENABLE_CRASH_REPORTING: "0",
    PYTHONDONTWRITEBYTECODE: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    npm_config_globalconfig: join(home, "no-global-npmrc"),
    npm_config_prefix: join(home, "npm-prefix"),
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
  };
}
