// The entry for `require`. The streams stay unwrapped where `require` refuses an ES module, as in Jest.
try {
  require("../register.js");
} catch (error) {
  // Deno obeys NODE_OPTIONS even without permission to read, and then it can require no other file.
  if (Object(error).name !== "NotCapable" && !require("./refusal.cjs")(error)) throw error;
}
