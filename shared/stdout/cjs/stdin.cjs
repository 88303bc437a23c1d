// The entry for require. Jest's own require refuses an ES module, so there Node's is used.
try {
  module.exports = require("../stdin.js");
} catch (error) {
  if (!require("./refusal.cjs")(error)) throw error;
  const outer = require("node:vm").runInThisContext("process");
  module.exports = outer.getBuiltinModule("node:module").createRequire(__filename)("../stdin.js");
}
