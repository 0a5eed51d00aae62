// The Wayback Machine's CDX query API.
import { Hono } from 'hono';
import type { Env } from '../shell/env.ts';
import { streamText } from '../shell/responses.ts';
import type { Row } from './fields.ts';
import { closestFirst, countPages, linesOnPage } from './paging.ts';
import { type CdxQuery, readQuery, resumeKeyOf } from './query.ts';
import { type Line, selectLines } from './select.ts';

/** The rows of the answer. A resume key comes after an empty one. */
async function* rowsOf(lines: AsyncIterable<Line>, query: CdxQuery): AsyncGenerator<Row> {
  const { limit, offset, fields, fromEnd, showResumeKey } = query;
  const lastRows: Row[] = [];
  let [count, last] = [-offset, undefined as Line | undefined];
  for await (const line of lines) {
    if (++count <= 0) continue;
    if (last && count > limit) return yield* [[], [resumeKeyOf(last)]];
    last = line;
    const row = fields.map(({ index }) => line.row[index] as string);
    if (fromEnd) lastRows.push(row);
    else yield row;
    if (count === limit && (fromEnd || !showResumeKey)) break;
  }
  yield* lastRows.reverse();
}

async function* asText(rows: AsyncIterable<Row>): AsyncGenerator<string> {
  for await (const row of rows) yield `${row.join(' ')}\n`;
}

/** An answer with no rows has no header. A page past the last is no text at all, without which cdx_toolkit never stops. */
async function* asJson(rows: AsyncIterable<Row>, { fields, page }: CdxQuery): AsyncGenerator<string> {
  let start = `[${JSON.stringify(fields.map(({ name }) => name))}`;
  for await (const row of rows) {
    yield `${start},\n${JSON.stringify(row)}`;
    start = '';
  }
  if (!start) yield ']\n';
  else if (page === 0) yield '[]\n';
}

/** The second path is the Wayback Machine's own, which some clients cannot be told to change. */
export const cdx = new Hono<Env>().on('GET', ['/cdx', '/cdx/search/cdx'], async (c) => {
  const query = readQuery(c);
  const history = await c.var.source.history();
  const lines = selectLines(history?.pages, query, c.req.raw.signal);
  if (query.showNumPages) {
    const type = query.json ? 'application/json' : 'text/plain; charset=utf-8';
    return c.body(`${await countPages(lines, query)}\n`, 200, { 'Content-Type': type });
  }
  const { closest, page, pageLines, offset, limit } = query;
  const wanted = (page && page * pageLines) + Math.min(pageLines, offset + limit);
  const ordered = closest === undefined ? lines : closestFirst(lines, closest, wanted);
  const rows = rowsOf(linesOnPage(ordered, query), query);
  return query.json
    ? streamText(c, 'application/json', asJson(rows, query))
    : streamText(c, 'text/plain; charset=utf-8', asText(rows));
});
