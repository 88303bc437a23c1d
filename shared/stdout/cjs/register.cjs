// The entry for require. Where that refuses an ES module, as in Jest, the streams stay native.
try {
  require("../register.js");
} catch (error) {
  if (!require("./refusal.cjs")(error)) throw error;
}
