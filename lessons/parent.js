// A Node parent, for lesson 16: node lessons/parent.js FILE [ARGUMENT]...
// It shares its stdout with the child. Its first console.log makes that pipe non-blocking, for both.
import { spawn } from "node:child_process";

const child = spawn(process.execPath, process.argv.slice(2), { stdio: "inherit" });
console.log("started");

child.on("exit", (status) => {
  process.exitCode = status ?? 1;
});
