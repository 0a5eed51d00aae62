import { badParameter } from '../shell/params.ts';
import { cdxLimits } from './limits.ts';
import type { CdxQuery } from './query.ts';
import type { Line } from './select.ts';

/** Lines state whole seconds, so the one that states the time asked for must come first. */
const secondOf = (time: number): number => Math.floor(time / 1_000_000);

/** The `wanted` lines that are nearest to a time, nearest first. Those equally near stay in their order. */
export async function* closestFirst(lines: AsyncIterable<Line>, time: number, wanted: number): AsyncGenerator<Line> {
  const distance = (line: Line): number => Math.abs(secondOf(line.time) - secondOf(time));
  const nearest = (all: Line[]): Line[] => all.sort((a, b) => distance(a) - distance(b)).slice(0, wanted);
  let held: Line[] = [];
  for await (const line of lines) {
    if (held.push(line) > 2 * wanted) held = nearest(held);
    if (Math.min(held.length, wanted) > cdxLimits.heldRows)
      throw badParameter('closest', `It orders ${cdxLimits.heldRows} lines at most; add a smaller limit, from or to.`);
  }
  yield* nearest(held);
}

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
