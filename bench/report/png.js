// Renders a document's SVG picture as a PNG.
import { fileURLToPath } from "node:url";
import { Resvg } from "@resvg/resvg-js";
import { toSvg } from "./svg.js";

/** @import { Document } from "./document.js" */

/** This is twice the width of a README's column, so that the picture is sharp on a dense screen. */
const PIXELS_WIDE = 1800;

/** The PNG brings its own font, because a bare server has none. System fonts fill its gaps. */
const FONTS = ["400Regular/PTSans_400Regular.ttf", "700Bold/PTSans_700Bold.ttf"].map((file) =>
  fileURLToPath(import.meta.resolve(`@expo-google-fonts/pt-sans/${file}`)),
);

/** @param {Document} document @param {{ full?: boolean }} [style] */
export const toPng = (document, style) =>
  new Resvg(toSvg(document, style), {
    fitTo: { mode: "width", value: PIXELS_WIDE },
    font: { fontFiles: FONTS, defaultFontFamily: "PT Sans" },
    logLevel: "off",
  })
    .render()
    .asPng();
