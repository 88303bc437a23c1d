import { CHART_WIDTH, drawChart } from "./charts.js";
import { isChart } from "./document.js";
import { escapeMarkup } from "./text.js";

const MARGIN = 12;
const STYLE = `svg{color:#1c2128}.page{fill:#fff}
@media(prefers-color-scheme:dark){svg{color:#e6e9ed}.page{fill:#14181d}}`;

/**
 * Every chart of the document, one under another, on a background of their own.
 * @param {import("./document.js").Document} document
 */
export function toSvg({ title, blocks }) {
  let y = MARGIN;
  const charts = blocks.filter(isChart).map((chart) => {
    const { svg, height } = drawChart(chart);
    y += height + MARGIN;
    return `<g transform="translate(${MARGIN},${y - height - MARGIN})">${svg}</g>`;
  });
  const width = CHART_WIDTH + 2 * MARGIN;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${y}" viewBox="0 0 ${width} ${y}">
<title>${escapeMarkup(title)}</title><style>${STYLE}</style><rect class="page" width="100%" height="100%"/>
${charts.join("\n").replaceAll("&nbsp;", "&#160;")}
</svg>
`;
}
