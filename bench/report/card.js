// Draws the card: one picture to post, with a title, the answer, one chart and the conditions.
import { fileURLToPath } from "node:url";
import { Resvg } from "@resvg/resvg-js";
import { escapeMarkup, wrapLines } from "../base/text.js";
import { CHART_WIDTH, drawChart } from "./charts.js";
import { isChart } from "./document.js";

/** @import { Bars, Document } from "./document.js" */

/**
 * The card is laid out little wider than a phone, so that its text stays legible on one, and it
 * grows downwards to fit. It is then rendered this many times larger.
 */
const ZOOM = 3;
const MARGIN = 16;
const WIDTH = CHART_WIDTH + 2 * MARGIN;
/** The average width of a character in PT Sans, with some to spare, as a share of the font's size. */
const LETTER = { normal: 0.44, bold: 0.5 };
const LINE_HEIGHT = 1.25;
const CHART_FONT = 15;
/** More bars than this would make a poster, and not a card. */
const MOST_BARS = 48;
const INK = "#1c2128";

/** @typedef {{ size: number, colour: string, weight: keyof typeof LETTER }} TextStyle */
/** @satisfies {Record<string, TextStyle>} */
const STYLES = {
  title: { size: 22, colour: INK, weight: "bold" },
  answer: { size: 15, colour: INK, weight: "normal" },
  key: { size: 14, colour: INK, weight: "normal" },
  warning: { size: 14, colour: "#9a5b00", weight: "normal" },
  footnote: { size: 13, colour: "#59616b", weight: "normal" },
};

/** The card brings its own font, because a bare server has none. System fonts fill its gaps. */
const FONTS = ["400Regular/PTSans_400Regular.ttf", "700Bold/PTSans_700Bold.ttf"].map((file) =>
  fileURLToPath(import.meta.resolve(`@expo-google-fonts/pt-sans/${file}`)),
);

/** @param {Bars} chart @returns {Bars} */
function shortened(chart) {
  const { bars, caption } = chart;
  if (bars.length <= MOST_BARS) return chart;
  return {
    ...chart,
    bars: bars.slice(0, MOST_BARS),
    caption: `${caption} These are the first ${MOST_BARS} of ${bars.length} bars.`,
  };
}

/** @param {string} warning Its first sentence says what happened. The rest advises whoever ran it. */
const withoutAdvice = (warning) => warning.replace(/(?<=\.) [A-Z].*/, "");

/** @param {Document} document */
function cardSvg({ title, verdict = [], lead, key = [], footnote, warnings = [], brief, blocks }) {
  const chart = lead ?? blocks.find(isChart);
  const findings = brief?.blocks.flatMap((block) => (block.kind === "list" ? block.items : []));
  const answer = verdict.length > 0 || chart ? verdict : (findings ?? []);
  if (!chart && !brief && answer.length === 0)
    throw new Error("this report has no single answer or chart to put on a card; try --svg");

  /** @type {string[]} */
  const parts = [];
  let y = MARGIN / 2;
  /** @param {string[]} paragraphs @param {TextStyle} style */
  function write(paragraphs, { size, colour, weight }) {
    for (const text of paragraphs) {
      for (const line of wrapLines(text, Math.floor(CHART_WIDTH / (size * LETTER[weight])))) {
        y += LINE_HEIGHT * size;
        parts.push(
          `<text y="${y}" font-size="${size}" font-weight="${weight}" fill="${colour}">${escapeMarkup(line)}</text>`,
        );
      }
      y += size / 4;
    }
  }

  write([title], STYLES.title);
  write(answer, STYLES.answer);
  write(warnings.map(withoutAdvice), STYLES.warning);
  if (chart) {
    const drawn =
      chart.kind === "bars" ? drawChart(shortened(chart), CHART_FONT) : drawChart(chart);
    y += MARGIN;
    parts.push(`<g transform="translate(0,${y})">${drawn.svg}</g>`);
    y += drawn.height;
  }
  write(key, STYLES.key);
  write(footnote ? [footnote] : [], STYLES.footnote);

  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${Math.ceil(y + MARGIN)}" color="${INK}">
<g transform="translate(${MARGIN},0)">${parts.join("\n").replace(/font-family="[^"]*"/g, "")}</g></svg>`;
}

/** @param {Document} document */
export const toPng = (document) =>
  new Resvg(cardSvg(document), {
    background: "white",
    fitTo: { mode: "zoom", value: ZOOM },
    font: { fontFiles: FONTS, defaultFontFamily: "PT Sans" },
    logLevel: "off",
  })
    .render()
    .asPng();
