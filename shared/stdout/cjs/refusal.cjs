/**
 * Returns true if the error says that this `require` cannot load an ES module.
 * @param {unknown} error
 */
module.exports = (error) =>
  Object(error).code === "ERR_REQUIRE_ESM" || Object(error).name === "SyntaxError";
