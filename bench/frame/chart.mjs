// Draws the bars of saved results, each a ratio to a peer, on one scale.
import { figure } from './tables.mjs';

const [WIDTH, LABELS, BARS, LINE, MARGIN] = [790, 320, 400, 24, 16];

const STYLE = `
  svg { --paper: #fff; --ink: #1f2328; --faint: #59636e; --bar: #2563b8; font: 13px system-ui, sans-serif }
  @media (prefers-color-scheme: dark) { svg { --paper: #0d1117; --ink: #e6edf3; --faint: #9198a1; --bar: #5b9bf0 } }
  text { fill: var(--ink, #1f2328) }
  rect { fill: var(--bar, #2563b8) }
  line { stroke: var(--ink, #1f2328); stroke-dasharray: 3 2 }
  .paper { fill: var(--paper, #fff) }
  .group { font-weight: 600 }
  .note { fill: var(--faint, #59636e) }
`;

const text = (x, y, attributes, words) =>
  `<text x="${x}" y="${y}" ${attributes}>${words.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</text>`;

export function drawChart({ suites }) {
  const bars = Object.values(suites).flatMap(({ tables }) => tables.flatMap((table) => table.bars ?? []));
  const most = Math.max(2, ...bars.map(({ ratio }) => ratio));
  const lengthOf = (ratio) => Math.round((BARS * ratio) / most);
  const even = LABELS + lengthOf(1);
  const parts = [];
  let y = MARGIN;
  for (const group of new Set(bars.map((bar) => bar.group))) {
    parts.push(text(MARGIN, y + 14, 'class="group"', group));
    y += LINE;
    const top = y;
    for (const { label, ratio } of bars.filter((bar) => bar.group === group)) {
      parts.push(
        text(LABELS - 10, y + 15, 'text-anchor="end"', label),
        `<rect x="${LABELS}" y="${y + 3}" width="${lengthOf(ratio)}" height="16" rx="2"/>`,
        text(LABELS + lengthOf(Math.max(1, ratio)) + 6, y + 15, 'class="note"', `${figure(ratio)}×`),
      );
      y += LINE;
    }
    parts.push(`<line x1="${even}" x2="${even}" y1="${top}" y2="${y}"/>`);
    y += MARGIN;
  }
  parts.push(text(MARGIN, y + 10, 'class="note"', 'The dashed line is the peer. Longer is better.'));
  const height = y + 10 + MARGIN;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" role="img">
<title>Webtable beside its peers</title>
<style>${STYLE}</style>
<rect class="paper" width="${WIDTH}" height="${height}" rx="6"/>
${parts.join('\n')}
</svg>
`;
}
