// Prints the Debian packages that hold the programs which the linters and tests need, and this machine lacks.
import { isPresent } from "../test/support/needs.js";
import { PACKAGES, packagesOf } from "../test/support/system-programs.js";

console.log(packagesOf(Object.keys(PACKAGES).filter((program) => !isPresent(program))));
