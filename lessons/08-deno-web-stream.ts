// Runs on: deno
// The web's streams: pull() is called only when there is room, and short writes are handled.
const block = new TextEncoder().encode("y\n".repeat(131072));
const lines = new ReadableStream({ pull: (stream) => stream.enqueue(block) });

await lines.pipeTo(Deno.stdout.writable);
