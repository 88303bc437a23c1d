// The entry for `require`. Jest's `require` refuses an ES module, so under Jest, Node's own is used.
try {
  module.exports = require("../index.js");
} catch (error) {
  if (!require("./refusal.cjs")(error)) throw error;
  const outer = require("node:vm").runInThisContext("process");
  module.exports = outer.getBuiltinModule("node:module").createRequire(__filename)("../index.js");
}
