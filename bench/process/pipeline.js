// A writer, and what reads it. Both are stopped, and the channel closed, when `use` is done.
import { withChannel } from "./channels.js";
import { Child } from "./child.js";

/** @import { CHANNELS } from "./channels.js" */
/** @import { Launch } from "./child.js" */
/** @import { End } from "./system/index.js" */

/** @typedef {keyof typeof CHANNELS} ChannelKind */

/**
 * @template {Child} Writer
 * @template T
 * @param {ChannelKind} to
 * @param {(stdout: number) => Writer} start
 * @param {(writer: Writer, read: End) => Promise<T>} use
 */
export const withWriter = (to, start, use) =>
  withChannel(to, async ({ read, write }) => {
    const writer = start(write.fd);
    write.close();
    try {
      return await use(writer, read);
    } finally {
      await writer.stop();
    }
  });

/**
 * `WRITER | READER`. The read end stays open here too, until `use` closes it.
 * @template {Child} Writer
 * @template T
 * @param {ChannelKind} to
 * @param {(stdout: number) => Writer} start
 * @param {Launch & { argv: string[] }} reader
 * @param {(writer: Writer, reader: Child, read: End) => Promise<T>} use
 */
export const withPipeline = (to, start, { argv, ...launch }, use) =>
  withWriter(to, start, async (writer, read) => {
    const reader = new Child(argv, { ...launch, stdin: read.fd });
    try {
      return await use(writer, reader, read);
    } finally {
      await reader.stop();
    }
  });
