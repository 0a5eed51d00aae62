// Moves visits out of the future: each is recorded again at its true time, and only then are the page's late ones removed.
// So work that is cut off loses nothing, and goes on when it is asked for again.

import { servedTime } from '@webtable/content/http';
import { formatTime, invalid } from '@webtable/content/input';
import { urlOf } from '@webtable/engine/web';
import type { Capture } from '@webtable/warc';
import type { History } from '../history.ts';
import { sameState } from '../model.ts';
import type { TimedVisit } from '../queries/pages.ts';
import type { WorkOptions } from '../settling/failures.ts';
import type { Settler } from '../settling/settler.ts';
import { servedHeaders } from '../warc/served-headers.ts';
import { SLACK } from './clock.ts';

export interface RedateOptions extends WorkOptions {
  /** When the visits that no server dated were really made. By default they move by as much as the others. */
  readonly at?: number;
}

export interface Redated {
  readonly pages: number;
  readonly visits: number;
  /** How many of the visits had no date from their server, so that their new times are estimates. */
  readonly estimated: number;
}

async function captureOf(
  { pages }: History,
  url: string,
  visit: TimedVisit,
  time: number,
): Promise<Capture | undefined> {
  const { status, headers = [], state, error = '', message = '' } = visit;
  if (status === undefined) return { url, time, error, message };
  const body = new Uint8Array();
  if (!state) return { url, time, status, headers, body };
  if (visit.dropped) return undefined;
  // A 304 vouches for whatever is in force at its time, which may be another version now.
  if (status === 304 && sameState(state, await pages.version(url, time))) return { url, time, status, headers, body };
  const version = await pages.requireVersion(url, visit.time);
  const served = status === 304 ? await servedHeaders(pages, url, visit, version) : headers;
  return { url, time, status: state.status, headers: served, body: await pages.body(url, version) };
}

export async function redate(history: History, settler: Settler, { at, ...options }: RedateOptions): Promise<Redated> {
  const done = { pages: 0, visits: 0, estimated: 0 };
  const jump = await history.clock.check();
  if (!jump) return done;
  const now = history.db.clockTime();
  if (jump.kind === 'behind') throw invalid(jump.message);
  if (at !== undefined && at > now) throw invalid(`${formatTime(at)} is in the future too.`);
  if (at === undefined && jump.shift === undefined)
    throw invalid('No server dated those visits, so say when they were made, as in "webtable clock --fix --at 2h".');

  const since = now + SLACK;
  await settler.cutOff(since, options, async (key) => {
    const url = urlOf(key);
    let last = -Infinity;
    for await (const visit of history.pages.visits(url, { since, reverse: true })) {
      options.signal?.throwIfAborted();
      const served = servedTime(visit.headers);
      const dated = served !== undefined && served < since;
      const wanted = dated ? served : (at ?? visit.time - (jump.shift as number));
      last = Math.max(Math.min(wanted, now), last + 1000);
      const capture = await captureOf(history, url, visit, last);
      if (capture) last = (await history.record(capture)).time;
      done.visits++;
      done.estimated += Number(!dated);
    }
    done.pages++;
  });
  await history.settle(options);
  return done;
}
