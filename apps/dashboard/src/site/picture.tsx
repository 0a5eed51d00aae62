import type { LinkPicture, PictureNode } from '@webtable/history/reports';
import { formatCount, plural } from '../components/index.ts';

const [WIDTH, ROW, MARGIN] = [760, 46, 18];
/** Sections stand in one column with their links to one another on the left, and other hosts in a second. */
const [SECTIONS_X, LABEL_WIDTH, HOSTS_X] = [170, 200, 545];

function nameOf({ kind, name, parts }: PictureNode): string {
  return name === '/' ? '/ (top level)' : (name ?? plural(parts, `other ${kind}`));
}

const fit = (text: string, chars: number): string => (text.length > chars ? `${text.slice(0, chars - 1)}…` : text);

export function Picture({ picture: { nodes, links } }: { picture: LinkPicture }) {
  const sections = nodes.filter(({ kind }) => kind === 'section').length;
  const rows = Math.max(sections, nodes.length - sections, 2);
  const yOf = (node: number): number => {
    const [place, count] = node < sections ? [node, sections] : [node - sections, nodes.length - sections];
    return MARGIN + ROW * (place + 0.5 + (rows - count) / 2);
  };
  const edges = links.flatMap((row, from) =>
    row.flatMap((count, to) => (count > 0 && from !== to ? [{ from, to, count }] : [])),
  );
  const most = Math.max(1, ...edges.map(({ count }) => count));
  const pathOf = (from: number, to: number): string => {
    // Leaving above and arriving below keeps the two directions of a pair apart.
    if (from < sections && to < sections) {
      const [start, end] = [yOf(from) - 6, yOf(to) + 6];
      const bend = SECTIONS_X - 30 - (175 * Math.abs(end - start)) / (ROW * Math.max(3, sections - 1) + 12);
      return `M${SECTIONS_X} ${start}C${bend} ${start} ${bend} ${end} ${SECTIONS_X - 6} ${end}`;
    }
    const [left, right] = [SECTIONS_X + LABEL_WIDTH, HOSTS_X];
    const [x1, x2, offset] = from < sections ? [left, right - 6, -6] : [right, left + 6, 6];
    const [y1, y2, middle] = [yOf(from) + offset, yOf(to) + offset, (left + right) / 2];
    return `M${x1} ${y1}C${middle} ${y1} ${middle} ${y2} ${x2} ${y2}`;
  };
  const kindOf = (from: number, to: number): string =>
    from >= sections ? 'incoming' : to >= sections ? 'outgoing' : 'within';
  const width = nodes.length > sections ? WIDTH : SECTIONS_X + LABEL_WIDTH + SECTIONS_X;
  return (
    <section class="picture" tabindex={0} aria-label="Links between sections and hosts">
      <svg
        viewBox={`0 0 ${width} ${2 * MARGIN + rows * ROW}`}
        style={`max-width:${width}px;min-width:${0.8 * width}px`}
        aria-hidden="true"
      >
        {['within', 'outgoing', 'incoming'].map((kind) => (
          <marker
            id={`head-${kind}`}
            class={kind}
            markerUnits="userSpaceOnUse"
            markerWidth="7"
            markerHeight="9"
            refY="4.5"
            orient="auto"
          >
            <path d="M0 0 6 4.5 0 9Z" />
          </marker>
        ))}
        {edges
          .toSorted((a, b) => a.count - b.count)
          .map(({ from, to, count }) => (
            <path
              class={`edge ${kindOf(from, to)} n${from} n${to}`}
              d={pathOf(from, to)}
              marker-end={`url(#head-${kindOf(from, to)})`}
              stroke-width={(1 + 7 * Math.sqrt(count / most) ** 1.4).toFixed(1)}
              stroke-opacity={(0.14 + 0.6 * Math.sqrt(count / most)).toFixed(2)}
            >
              <title>{`${nameOf(nodes[from] as PictureNode)} → ${nameOf(nodes[to] as PictureNode)}: ${plural(count, 'link')}`}</title>
            </path>
          ))}
        {nodes.map((node, index) => {
          const sent = (links[index] ?? []).reduce((sum, count) => sum + count, 0);
          const received = links.reduce((sum, row) => sum + (row[index] ?? 0), 0);
          const note =
            node.kind === 'section'
              ? `${plural(node.pages ?? 0, 'page')}, ${plural(links[index]?.[index] ?? 0, 'link')} inside`
              : `${formatCount(received)} to it, ${formatCount(sent)} from it`;
          return (
            <g
              class={`node ${node.kind} n${index}`}
              transform={`translate(${index < sections ? SECTIONS_X : HOSTS_X} ${yOf(index) - 19})`}
            >
              <title>{nameOf(node)}</title>
              <rect width={LABEL_WIDTH} height="38" rx="7" />
              <text x="10" y="16">
                {fit(nameOf(node), 27)}
              </text>
              <text x="10" y="30" class="note">
                {note}
              </text>
            </g>
          );
        })}
      </svg>
      <ul class="unseen">
        {edges.map(({ from, to, count }) => (
          <li>{`${nameOf(nodes[from] as PictureNode)} to ${nameOf(nodes[to] as PictureNode)}: ${plural(count, 'link')}`}</li>
        ))}
      </ul>
    </section>
  );
}
