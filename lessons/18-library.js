// Cure: all four at once, on every runtime. In your own program, import "yes-ports/stdout".
import { stdout } from "../shared/stdout/index.js";

for (let n = 1; n <= 1_000_000; n++) stdout.line(n);
process.exit(0);
