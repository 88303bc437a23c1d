// One line at a time, through console.log.
// WARNING: eats memory on Node. Once the pipe is full, lines queue and the loop never lets them out.
for (;;) console.log("y");
