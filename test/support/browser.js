import { pathOf } from "./needs.js";
import { ENV } from "./project.js";

const FLAGS = [
  "--disable-background-networking",
  // A smooth scroll would still be moving when a test reads the position.
  "--disable-smooth-scrolling",
  // The pages need no GPU, and emulating one takes CPU time.
  "--disable-gpu",
  "--disable-software-rasterizer",
];

/** Starts the system's Chromium, and closes it when the test ends. */
export async function launchBrowser(t) {
  const { chromium } = await import("playwright-core");
  const browser = await chromium.launch({
    executablePath: pathOf("chromium"),
    env: ENV,
    args: FLAGS,
  });
  t.teardown(() => browser.close());
  return browser;
}
