// RFC 7089: a TimeGate that redirects to the closest capture, and a TimeMap that lists them all.

import { notFound, quote } from '@webtable/content/input';
import type { Pages } from '@webtable/history';
import {
  captureTimes,
  findCapture,
  firstCaptureTime,
  type StoredCapture,
  stampBefore,
  type TimeRange,
} from '@webtable/history/replay';
import { Hono } from 'hono';
import { archivedUrl, tailOf, webPath } from '../replay/address.ts';
import { httpDate, link, mementoPath, TIMEMAP_TYPE, timeGateOf, timeMapOf } from '../replay/memento-links.ts';
import type { Env, RequestContext } from '../shell/env.ts';
import { originOf } from '../shell/origin.ts';
import { badParameter } from '../shell/params.ts';
import { streamText } from '../shell/responses.ts';

const LATEST: TimeRange = { start: Number.MAX_SAFE_INTEGER, end: Number.MAX_SAFE_INTEGER };

function requestedTime(header: string | undefined): TimeRange {
  if (header === undefined) return LATEST;
  const ms = Date.parse(header);
  // The weekday adds nothing, and people who type the header get it wrong.
  if (Number.isNaN(ms) || new Date(ms).toUTCString().slice(3) !== header.slice(3))
    throw badParameter('Accept-Datetime', `${quote(header)} is not a date such as Sun, 30 Jun 2024 12:00:00 GMT.`);
  const clamp = (time: number): number => Math.max(Number.MIN_SAFE_INTEGER, Math.min(LATEST.end, time));
  return { start: clamp(ms * 1000), end: clamp(ms * 1000 + 999_999) };
}

async function find(c: RequestContext, prefix: string, time: TimeRange): Promise<[Pages, StoredCapture]> {
  const typed = archivedUrl(tailOf(c, prefix));
  const history = await c.var.source.requireHistory();
  const capture = await findCapture(history, typed, time);
  if (!capture) throw notFound(`There is no capture of ${typed}.`);
  return [history.pages, capture];
}

async function* timeMap(pages: Pages, origin: string, { url, time: last }: StoredCapture): AsyncGenerator<string> {
  const first = (await firstCaptureTime(pages, url, { oldestFirst: true })) ?? last;
  const entry = (time: number, next?: number): string => {
    const rel = `${time === first ? 'first ' : ''}${next === undefined ? 'last ' : ''}memento`;
    return `,\n${link(origin + webPath(stampBefore(time, next), '', url), rel, { datetime: httpDate(time) })}`;
  };
  yield [
    link(url, 'original'),
    link(timeMapOf(origin, url), 'self', { type: TIMEMAP_TYPE, from: httpDate(first), until: httpDate(last) }),
    link(timeGateOf(origin, url), 'timegate'),
  ].join(',\n');
  let previous = first;
  for await (const time of captureTimes(pages, url, { since: first + 1, at: last, oldestFirst: true })) {
    yield entry(previous, time);
    previous = time;
  }
  yield `${entry(previous)}\n`;
}

async function answerTimeMap(c: RequestContext, prefix: string): Promise<Response> {
  const [pages, last] = await find(c, prefix, LATEST);
  return streamText(c, TIMEMAP_TYPE, timeMap(pages, originOf(c), last));
}

export const memento = new Hono<Env>()
  .get('/timegate/*', async (c) => {
    c.header('Vary', 'accept-datetime');
    const [pages, capture] = await find(c, '/timegate/', requestedTime(c.req.header('accept-datetime')));
    const origin = originOf(c);
    const location = origin + (await mementoPath(pages, capture, ''));
    const links = [
      link(capture.url, 'original'),
      link(timeMapOf(origin, capture.url), 'timemap', { type: TIMEMAP_TYPE }),
      link(location, 'memento', { datetime: httpDate(capture.time) }),
    ];
    return c.body(null, 302, { Location: location, Link: links.join(', ') });
  })
  .get('/timemap/link/*', (c) => answerTimeMap(c, '/timemap/link/'))
  // Where the Wayback Machine has it.
  .get('/web/timemap/link/*', (c) => answerTimeMap(c, '/web/timemap/link/'));
