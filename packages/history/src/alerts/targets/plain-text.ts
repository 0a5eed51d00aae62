import type { Layout, Line } from './layout.ts';

function linesOf(line: Line): string[] {
  const has = (style: string): boolean => line.some((span) => span.style === style);
  const without = (style: string): string => line.flatMap((span) => (span.style === style ? [] : span.text)).join('');
  if (has('removed') || has('added')) {
    const sides = [`- ${without('added').trim()}`, `+ ${without('removed').trim()}`];
    return sides.filter((side) => side.length > 2);
  }
  // The text of a page's own link is only a shorter form of it.
  return [line.map(({ text, href }) => (!href ? text : text.includes(' ') ? `${text}: ${href}` : href)).join('')];
}

/** A passage is two lines: as it was after `-`, and as it is after `+`. */
export const plainText = ({ sections }: Layout): string =>
  sections.map((lines) => lines.flatMap(linesOf).join('\n')).join('\n\n');
