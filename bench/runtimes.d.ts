// What the programs under test use of Deno and Bun. Their own type packages clash with Node's.

interface FileSink {
  write(data: string | Uint8Array): number | Promise<number>;
  flush(): number | Promise<number>;
}

declare var Deno: {
  args: string[];
  addSignalListener(signal: string, listener: () => void): void;
  permissions: { querySync(what: { name: "read"; path: string }): { state: string } };
  readFile(path: string): Promise<Uint8Array>;
  stdout: {
    write(bytes: Uint8Array): Promise<number>;
    writeSync(bytes: Uint8Array): number;
    writable: WritableStream<Uint8Array>;
  };
};

declare var Bun: {
  file(path: string): { bytes(): Promise<Uint8Array> };
  write(target: unknown, data: string | Uint8Array): Promise<number>;
  stdout: { writer(options?: { highWaterMark?: number }): FileSink };
};
