// Prints a report, and ends with status 2 if any crate is overweight. It must keep that status.
const crates = Array.from({ length: 9000 }, (_, id) => ({ id, kilos: (id * 7) % 101 }));

console.log(JSON.stringify(crates, null, 2));
process.exit(crates.some(({ kilos }) => kilos > 99) ? 2 : 0);
