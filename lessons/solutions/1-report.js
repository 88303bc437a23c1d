// The program sets its status instead of exiting, so the runtime can empty its queue first.
const crates = Array.from({ length: 9000 }, (_, id) => ({ id, kilos: (id * 7) % 101 }));

console.log(JSON.stringify(crates, null, 2));
process.exitCode = crates.some(({ kilos }) => kilos > 99) ? 2 : 0;
