// Pipes and sockets as lists of slot sizes, with a reader on stdout and a clock that calls advance.
import { F_GETPIPE_SZ, F_SETPIPE_SZ } from "../../shared/sys/libc.js";

const [EAGAIN, EPIPE] = [11, 32];
const [SO_TYPE, SO_SNDBUF, SO_DOMAIN] = [3, 7, 39];
const PAGE = 4096;

/**
 * The reader takes `rate` bytes a millisecond, and leaves after `total`.
 * `calls` lists each call as [name, ...arguments].
 */
export function fakeKernel({
  rate,
  total,
  destination = "pipe",
  newPipeSlots = 16,
  pageBytes = PAGE,
}) {
  const newPipe = () => ({ slots: [], room: newPipeSlots, slotBytes: PAGE });
  const stdout = { slots: [], room: 16, slotBytes: PAGE };
  const files = [undefined, stdout, undefined];
  const calls = [];
  let [clock, credit, taken, errno] = [0, 0, 0, 0];

  function pass(milliseconds) {
    clock += milliseconds;
    credit += milliseconds * rate;
    while (stdout.slots.length > 0 && credit >= stdout.slots[0]) {
      credit -= stdout.slots[0];
      taken += stdout.slots.shift();
    }
    if (stdout.slots.length === 0) credit = 0;
  }
  const isFull = (file) => file.slots.length >= file.room;
  function awaitRoom() {
    while (isFull(stdout)) pass(stdout.slots[0] / rate + 1e-9);
    return 1;
  }
  function fail(code) {
    errno = code;
    return -1;
  }

  /** Appends slots, up to `length` bytes in all. */
  function append(file, slots, length) {
    if (file === stdout && taken >= total) return fail(EPIPE);
    let moved = 0;
    for (const slot of slots) {
      if (isFull(file) || moved === length) break;
      file.slots.push(Math.min(slot, length - moved));
      moved += file.slots.at(-1);
    }
    return moved || fail(EAGAIN);
  }
  function consume(file, count) {
    for (let left = count; left > 0; ) {
      const slot = file.slots.shift();
      if (slot > left) file.slots.unshift(slot - left);
      left -= slot;
    }
    return count;
  }
  function write(fd, _, length) {
    const file = files[fd];
    if (file === stdout) awaitRoom();
    const slots = Array(Math.ceil(Number(length) / file.slotBytes)).fill(file.slotBytes);
    return append(file, slots, Number(length));
  }
  function open(ends, file) {
    ends.set([files.push(file) - 1, files.push(file) - 1]);
    return 0;
  }

  const functions = {
    write,
    close: () => 0,
    prctl: () => 0,
    pipe2: (ends) => open(ends, newPipe()),
    socketpair: (_, __, ___, ends) => open(ends, { slots: [], room: 6, slotBytes: 8 * PAGE }),
    read: (fd, _, length) => consume(files[fd], Number(length)),
    tee: (from, to, length) => append(files[to], files[from].slots, Number(length)),
    splice: (from, _, to, __, length) =>
      consume(files[from], append(files[to], files[from].slots, Number(length))),
    getpagesize: () => pageBytes,
    getsockopt(_, __, name, value) {
      value[0] = { [SO_TYPE]: 1, [SO_SNDBUF]: 212_992, [SO_DOMAIN]: destination === "tcp" ? 2 : 1 }[
        name
      ];
      return 0;
    },
    setsockopt: () => 0,
    poll: awaitRoom,
    usleep: (microseconds) => pass(microseconds / 1000) ?? 0,
    ioctl(fd, _, count) {
      count[0] = files[fd].slots.reduce((sum, slot) => sum + slot, 0);
      return 0;
    },
    fcntl(fd, command, bytes) {
      if (command === F_SETPIPE_SZ) files[fd].room = bytes / pageBytes;
      return [F_GETPIPE_SZ, F_SETPIPE_SZ].includes(command) ? files[fd].room * pageBytes : 0;
    },
  };
  const counted =
    (name, call) =>
    (...args) => {
      calls.push([name, ...args]);
      pass(0.001);
      return call(...args);
    };
  const libc = { name: "fake", errno: () => errno };
  for (const [name, call] of Object.entries(functions)) libc[name] = counted(name, call);

  const plainWrite = counted("plain write", (bytes) => {
    const count = write(1, bytes, bytes.length);
    if (count < 0) throw Object.assign(new Error("broken pipe"), { code: "EPIPE" });
    return count;
  });
  return {
    calls,
    pass,
    count: (name) => calls.filter(([called]) => called === name).length,
    stdoutSlots: () => stdout.room,
    output: {
      stdout: {
        destination: destination === "tcp" ? "socket" : destination,
        writeName: "fake",
        write: plainWrite,
      },
      cores: () => 2,
      now: () => clock,
      loadLibc: counted("load FFI", () => libc),
    },
  };
}
