// This file types the parts of Deno that the lessons for all three runtimes use. Deno's own types
// clash with Bun's.
declare var Deno: {
  stdin: { readable: AsyncIterable<Uint8Array> };
  stdout: { write(bytes: Uint8Array): Promise<number> };
};
