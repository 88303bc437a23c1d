// The JavaScript engine can overwrite errno between a C call and the read of it.
import t from "tap";
import { resultOrErrno } from "../../shared/sys/errno.js";
import { bindLibc } from "../../shared/sys/libc.js";

const [ENOENT, EINTR, EIO, EBADF, EAGAIN, EINVAL, ENOSPC, EPIPE] = [2, 4, 5, 9, 11, 22, 28, 32];
const [ECONNRESET, ETIMEDOUT, ECONNREFUSED, EDQUOT] = [104, 110, 111, 122];

/** A call that gives these results in turn, then the last for ever. Below zero is minus errno. */
function scripted(...results) {
  let result;
  const call = () => {
    result = results.length > 1 ? results.shift() : results[0];
    return Math.max(result, -1);
  };
  return { call, errno: () => -result };
}

function outcome(...results) {
  const libc = scripted(...results);
  return resultOrErrno(libc, libc.call);
}

for (const stray of [ENOENT, EINTR, EINVAL, ETIMEDOUT]) {
  t.equal(outcome(-stray, 7), 7, `a stray ${stray} before a success`);
  t.equal(outcome(-stray, -EAGAIN), -EAGAIN, "over a full pipe");
  t.equal(outcome(-stray, -EBADF), -EBADF, "over the first of a real failure");
  t.equal(outcome(-EBADF, -stray, -EBADF), -EBADF, "over the second");
  t.equal(outcome(-stray), -stray, "and when it is real");
}
for (const errno of [EIO, EAGAIN, ENOSPC, EPIPE, ECONNRESET, ECONNREFUSED, EDQUOT]) {
  t.equal(outcome(-errno, 7), -errno, `${errno} counts, though it comes only once`);
}
t.equal(outcome(-EINTR, -EINTR, -EINTR, 0), 0, "interrupts in a row");
t.equal(
  resultOrErrno({ errno: () => 0 }, () => -1),
  -1,
  "a cleared errno is still a failure",
);

function bind(...results) {
  const { call, errno } = scripted(...results);
  const open = () => ({ functions: { close: call }, errno });
  return bindLibc({ name: "this FFI", platform: "linux-x64", open }, {});
}
for (const stray of [ENOENT, EAGAIN]) t.ok(bind(-stray, -EBADF), "a sound FFI is accepted");
for (const wrong of [0, -ENOENT, -EAGAIN]) t.throws(() => bind(wrong), /this FFI does not work/);
