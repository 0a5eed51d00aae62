import type { CdxQuery } from './query.ts';
import type { Line } from './select.ts';

export async function* linesOnPage(lines: AsyncIterable<Line>, { page, pageLines }: CdxQuery): AsyncGenerator<Line> {
  const start = page === 0 ? 0 : page * pageLines;
  if (start === Infinity) return;
  let count = 0;
  for await (const line of lines) {
    if (++count > start) yield line;
    if (count === start + pageLines) return;
  }
}

export async function countPages(lines: AsyncIterable<Line>, { pageLines }: CdxQuery): Promise<number> {
  let count = 0;
  for await (const _ of lines) {
    if (pageLines === Infinity) return 1;
    count++;
  }
  return Math.ceil(count / pageLines);
}
