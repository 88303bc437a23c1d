// Runs on: deno
// This lesson uses web streams. The stream calls pull() only when it has room for more, and
// pipeTo() sends the rest of any block that was only partly written.
const block = new TextEncoder().encode("y\n".repeat(131072));
const lines = new ReadableStream({ pull: (stream) => stream.enqueue(block) });

await lines.pipeTo(Deno.stdout.writable);
