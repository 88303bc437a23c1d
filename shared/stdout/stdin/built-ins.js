// Built-in modules are loaded on first use, and never imported. Importing node:process would make
// stdin non-blocking, and the others would add milliseconds to the start of every program.
export const timers = () => process.getBuiltinModule("node:timers/promises");
export const fs = () => process.getBuiltinModule("node:fs");
export const tty = () => process.getBuiltinModule("node:tty");
