// What a program's stdout can be connected to.
import { once } from "node:events";
import { constants, openSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { sharedScratch } from "./cleanup.js";
import { system } from "./system/index.js";
import { libc, whyNoLibc } from "./system/libc.js";
import { endOfHandle } from "./system/shell-pipe.js";

/** @import { Channel } from "./system/index.js" */
/** @import { Socket } from "node:net" */

const TIOCSWINSZ = 0x5414n;

let sockets = 0;

/** @param {Socket} socket */
const endOfSocket = (socket) => ({
  ...endOfHandle(Reflect.get(socket, "_handle")),
  close: () => void socket.destroy(),
});

/**
 * Both ends are paused, so that Node takes no byte for itself.
 * @param {{ path: string } | { host: string, port: number }} address
 * @returns {Promise<Channel>}
 */
async function openSockets(address) {
  const server = createServer({ pauseOnConnect: true }).listen(address);
  try {
    await once(server, "listening");
    const bound = server.address();
    const client = connect(typeof bound === "object" ? { ...address, ...bound } : address).pause();
    const [[accepted]] = await Promise.all([once(server, "connection"), once(client, "connect")]);
    return { read: endOfSocket(client), write: endOfSocket(accepted) };
  } finally {
    server.close();
  }
}

/** @returns {Promise<Channel>} */
async function openTerminal() {
  if (!libc) throw new Error(whyNoLibc);
  const { endOf } = await import("./system/linux.js");
  const flags = constants.O_RDWR | constants.O_NOCTTY;
  const read = openSync("/dev/ptmx", flags);
  const name = Buffer.alloc(128);
  if (libc.unlockpt(read) !== 0 || libc.ptsname_r(read, name, BigInt(name.length)) !== 0) {
    throw new Error("cannot open a pseudo-terminal");
  }
  const write = openSync(name.subarray(0, name.indexOf(0)), flags);
  // Raw, so that the terminal adds no carriage returns to the count.
  const settings = Buffer.alloc(128);
  libc.tcgetattr(write, settings);
  libc.cfmakeraw(settings);
  libc.tcsetattr(write, 0, settings);
  libc.ioctl(write, TIOCSWINSZ, new Uint8Array(Uint16Array.of(24, 80, 0, 0).buffer));
  return { read: endOf(read), write: endOf(write) };
}

export const CHANNELS = {
  pipe: system.openPipe,
  socket: () => openSockets({ path: join(sharedScratch(), `${sockets++}`) }),
  tcp: () => openSockets({ host: "127.0.0.1", port: 0 }),
  terminal: openTerminal,
};

/**
 * @template T
 * @param {keyof typeof CHANNELS} kind
 * @param {(channel: Channel) => Promise<T>} use
 */
export async function withChannel(kind, use) {
  const channel = await CHANNELS[kind]();
  try {
    return await use(channel);
  } finally {
    channel.read.close();
    channel.write.close();
  }
}
