// This program prints a report, and ends with status 2 because a crate is overweight.
// Your task: a late reader must get the whole report, and the status must still be 2.
const crates = Array.from({ length: 9000 }, (_, id) => ({ id, kilos: (id * 7) % 101 }));

console.log(JSON.stringify(crates, null, 2));
process.exit(crates.some(({ kilos }) => kilos > 99) ? 2 : 0);
