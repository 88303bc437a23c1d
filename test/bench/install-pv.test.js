// The script that fetches pv. A made-up apt-get stands in for the real one, so no network is used.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { copyOf, ENV } from "../support/project.js";
import { shell } from "../support/shell.js";

/** `download` is the shell code that decides whether apt-get can fetch the package. */
function machineWith(download, pv = "echo pv 9.9") {
  const cwd = copyOf("scripts/install-pv.sh", "scripts/lock.sh");
  mkdirSync(join(cwd, "fake"));
  const script = (name, code) =>
    writeFileSync(join(cwd, "fake", name), `#!/bin/sh\n${code}\n`, { mode: 0o755 });
  script("packaged", pv);
  script("dpkg-deb", 'mkdir -p "$3/usr/bin" && cp "$2" "$3/usr/bin/pv"');
  script(
    "apt-get",
    `echo "$*" >>"${cwd}/calls"
    case $* in
    *Lists=*update) touch lists/fetched; exit 100 ;;
    *"download pv") ${download} && cp "${cwd}/fake/packaged" pv_9.9_all.deb ;;
    esac`,
  );
  return {
    install: () =>
      shell("scripts/install-pv.sh", [], { cwd, env: { PATH: `${cwd}/fake:${ENV.PATH}` } }),
    calls: () => readFileSync(join(cwd, "calls"), "utf8").match(/(update|download pv)$/gm),
    files: () => readdirSync(join(cwd, ".runtimes"), { recursive: true }).sort(),
    hasPv: () => existsSync(join(cwd, ".runtimes/pv/bin/pv")),
  };
}

t.test("pv is fetched once, and only pv is kept", async (t) => {
  const machine = machineWith("true");
  t.match(await machine.install(), { status: 0, stderr: "Fetching pv" });
  t.match(await machine.install(), { status: 0, stderr: /^$/ });
  t.strictSame(
    [machine.calls(), machine.files()],
    [["download pv"], ["pv", "pv/bin", "pv/bin/pv"]],
  );
});

t.test("without package lists, apt gets its own, though one source may fail", async (t) => {
  const machine = machineWith("test -e lists/fetched");
  t.equal((await machine.install()).status, 0);
  t.strictSame(
    [machine.calls(), machine.hasPv()],
    [["download pv", "update", "download pv"], true],
  );
});

t.test("a pv that cannot be fetched or run is not installed", async (t) => {
  for (const machine of [machineWith("false"), machineWith("true", "exit 127")]) {
    t.not((await machine.install()).status, 0);
    t.strictSame(machine.files(), ["pv", "pv/bin"]);
  }
});
