// Node cannot call pipe(2): child_process's "pipe" is a socket, and a named pipe behaves otherwise.
// So a shell makes the pipe, and a helper on each side of its `|` sends its end here.
import { spawn } from "node:child_process";

/** @import { Channel, End } from "./index.js" */

/** @typedef {{ fd: number, setBlocking: (on: boolean) => void, close: () => void }} Handle libuv's. */

/** The bare handle is sent, because a Socket would start reading on arrival. */
const SEND_END = `
const fd = Number(process.argv[1]);
const socket = new (require("net").Socket)({ fd, readable: false, writable: false });
process.send(fd, socket._handle, () => process.exit());`;

/** @param {Handle} handle @returns {End} */
export function endOfHandle(handle) {
  let open = true;
  handle.setBlocking(true);
  return {
    fd: handle.fd,
    setNonBlocking: (on = true) => handle.setBlocking(!on),
    close() {
      if (open) handle.close();
      open = false;
    },
  };
}

/** @returns {Promise<Channel>} */
export function openShellPipe() {
  const script = '"$0" -e "$1" 1 | "$0" -e "$1" 0';
  const shell = spawn("/bin/sh", ["-c", script, process.execPath, SEND_END], {
    stdio: ["ignore", "ignore", "ignore", "ipc"],
    detached: true,
    env: {},
  });
  /** @type {Handle[]} */
  const handles = [];
  shell.on("message", (fd, handle) => {
    handles[Number(fd)] = /** @type {Handle} */ (/** @type {unknown} */ (handle));
  });
  return new Promise((done, fail) => {
    shell.on("error", fail).on("close", () => {
      const [read, write] = handles;
      if (read && write) done({ read: endOfHandle(read), write: endOfHandle(write) });
      else fail(new Error("cannot get a pipe from /bin/sh"));
    });
  });
}
