// The memory cap over the POSIX version of the system interface. posix.test.js has the rest.
// Runs alone: its program takes over a gigabyte
import { csvParse } from "d3-dsv";
import t from "tap";
import { BRIEF, compare } from "../support/compare.js";
import { hog } from "../support/hog.js";
import { fileNeeds } from "../support/needs.js";

fileNeeds("perl", "ps");

t.test("a process that leaves its group is held to the memory cap", async (t) => {
  // The cap of a timed program is 1 GiB.
  const add = `--add=hog=yes & perl -e 'setpgrp; exec @ARGV' ${hog(1100)}`;
  const { stdout } = await compare(
    [...BRIEF, "--duration=40", add, "--only=hog", "--baseline=hog", "--csv=-"],
    { env: { YES_PORTS_SYSTEM: "posix" }, script: 'exec "$@"' },
  );
  t.match(csvParse(stdout), [{ reason: "passed the memory cap" }]);
});
