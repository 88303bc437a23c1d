// This lesson prints one line at a time with console.log.
// WARNING: eats memory on Node. Once the pipe is full, Node queues every line, and this loop never
// gives the event loop a turn in which to empty the queue.
for (;;) console.log("y");
