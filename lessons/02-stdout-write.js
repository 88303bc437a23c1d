// Skip console.log's formatting and write to the stream under it.
// WARNING: eats memory. The loop never lets the event loop run, so what is queued stays queued.
for (;;) process.stdout.write("y\n");
