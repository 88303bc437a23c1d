/** @param {unknown} error Whether it says that this `require` cannot load an ES module. */
module.exports = (error) =>
  Object(error).code === "ERR_REQUIRE_ESM" || Object(error).name === "SyntaxError";
