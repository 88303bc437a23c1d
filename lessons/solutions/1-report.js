// Setting the status, instead of exiting, lets the queue empty first.
const crates = Array.from({ length: 9000 }, (_, id) => ({ id, kilos: (id * 7) % 101 }));

console.log(JSON.stringify(crates, null, 2));
process.exitCode = crates.some(({ kilos }) => kilos > 99) ? 2 : 0;
