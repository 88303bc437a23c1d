// This is the parent process for lesson 16. Usage: node lessons/parent.js FILE [ARGUMENT]...
// It runs FILE with the same stdout as its own, and then calls console.log. If the runtime makes the
// pipe non-blocking for that call, the change affects both processes.
import { spawn } from "node:child_process";

const child = spawn(process.execPath, process.argv.slice(2), { stdio: "inherit" });
console.log("started");

child.on("exit", (status) => {
  process.exitCode = status ?? 1;
});
