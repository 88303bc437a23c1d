// Needs Linux: /proc and setsid
// Runs alone: its program takes over a gigabyte
import t from "tap";
import { BRIEF, compare } from "../support/compare.js";
import { hog } from "../support/hog.js";
import { fileNeeds } from "../support/needs.js";

fileNeeds("setsid");

t.test("a process that leaves its session is held to the memory cap", async (t) => {
  // The cap of a timed program is 1 GiB.
  const add = `--add=hog=yes & setsid -w ${hog(1100)}`;
  t.match(await compare([...BRIEF, "--duration=60", add, "--only=hog", "--baseline=hog"]), {
    status: 1,
    stdout: "passed the memory cap",
  });
});
