// Reaches into a runtime's own objects, for the platforms.

/**
 * Makes a method call the listener before it does its work. The method keeps its name and properties.
 * @param {any} object
 * @param {string} name
 * @param {() => void} listener
 * @returns {boolean} False if the method is missing or cannot be replaced.
 */
export function callFirst(object, name, listener) {
  const method = object?.[name];
  /** @type {ProxyHandler<() => unknown>} */
  const handler = {
    apply(target, self, args) {
      listener();
      return Reflect.apply(target, self, args);
    },
  };
  return typeof method === "function" && Reflect.set(object, name, new Proxy(method, handler));
}

/**
 * Does the same for a method without which held output could be overtaken, and throws if it cannot.
 * @param {Parameters<typeof callFirst>} args
 */
export function mustCallFirst(...args) {
  if (!callFirst(...args)) throw new Error(`cannot watch ${args[1]}`);
}

/**
 * Calls back before the program sends a signal, aborts or replaces itself. Any of those may end it
 * with no exit event. A handler such as signal-exit's ends by sending its own process the signal.
 * @param {() => void} listener
 */
export function watchSignalsSent(listener) {
  // `_kill` is also reached from a copy of `kill` that was saved or imported by name.
  for (const name of ["kill", "_kill", "abort", "execve"]) callFirst(process, name, listener);
}

/**
 * Runs each step of wrapping the console and the streams. Importing must never throw, so if a private
 * API is missing or frozen, that part stays unwrapped.
 * @param {(() => boolean | void)[]} steps
 * @returns {boolean} False if any step threw, or returned false.
 */
export function tryEach(...steps) {
  let isComplete = true;
  for (const step of steps) {
    try {
      if (step() === false) isComplete = false;
    } catch {
      isComplete = false;
    }
  }
  return isComplete;
}
