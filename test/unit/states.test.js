// Which of a thread's states count as work, by which a spin is told from a wait.
import t from "tap";
import { isAtWork } from "../../bench/process/system/states.js";

t.test("a page fault does not interrupt a spin, and a sleep or a stop does", async (t) => {
  t.strictSame([..."RDUSITtZX", undefined].filter(isAtWork), ["R", "D", "U"]);
});
