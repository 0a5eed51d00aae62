// Corrects visits that are dated in the future. Each is recorded again at its true time before the wrongly dated ones are
// removed, so an interrupted run loses nothing and can be run again.

import { servedTime } from '@webtable/content/http';
import { formatTime, invalid } from '@webtable/content/input';
import { urlOf } from '@webtable/engine/web';
import type { Capture } from '@webtable/warc';
import type { WorkOptions } from './derived/failures.ts';
import type { Updater } from './derived/updater.ts';
import { type Clock, SLACK } from './queries/clock.ts';
import { Pages, type TimedVisit } from './queries/pages.ts';
import { servedHeaders } from './queries/served-headers.ts';
import { record } from './record/record.ts';
import type { Store } from './record/store.ts';
import { sameState } from './schema/model.ts';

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

async function captureOf(pages: Pages, url: string, visit: TimedVisit, time: number): Promise<Capture | undefined> {
  const { status, headers = [], state, error = '', message = '' } = visit;
  if (status === undefined) return { url, time, error, message };
  const body = new Uint8Array();
  if (!state) return { url, time, status, headers, body };
  if (visit.dropped) return undefined;
  // A 304 confirms the version in force at its time. At the new time, that may be a different version.
  if (status === 304 && sameState(state, await pages.version(url, time))) return { url, time, status, headers, body };
  const version = await pages.requireVersion(url, visit.time);
  const served = status === 304 ? await servedHeaders(pages, url, visit, version) : headers;
  return { url, time, status: state.status, headers: served, body: await pages.body(url, version) };
}

export async function redate(
  store: Store,
  clock: Clock,
  updater: Updater,
  { at, ...options }: RedateOptions,
): Promise<Redated> {
  const done = { pages: 0, visits: 0, estimated: 0 };
  const jump = await clock.check();
  if (!jump) return done;
  const now = store.tables.db.clockTime();
  if (jump.kind === 'behind') throw invalid(jump.message);
  if (at !== undefined && at > now) throw invalid(`${formatTime(at)} is in the future too.`);
  if (at === undefined && jump.shift === undefined)
    throw invalid('No server dated those visits, so say when they were made, as in "webtable clock --fix --at 2h".');

  const pages = new Pages(store);
  const since = now + SLACK;
  await updater.cutOff(since, options, async (key) => {
    const url = urlOf(key);
    let last = -Infinity;
    for await (const visit of pages.visits(url, { since, reverse: true })) {
      options.signal?.throwIfAborted();
      const served = servedTime(visit.headers);
      const dated = served !== undefined && served < since;
      const wanted = dated ? served : (at ?? visit.time - (jump.shift as number));
      last = Math.max(Math.min(wanted, now), last + 1000);
      const capture = await captureOf(pages, url, visit, last);
      if (capture) last = (await record(store, capture)).time;
      done.visits++;
      done.estimated += Number(!dated);
    }
    done.pages++;
  });
  await updater.update(options);
  return done;
}
