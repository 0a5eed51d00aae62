// Corrects visits that are dated in the future. Each is recorded again at its true time before the wrongly dated ones are
// removed, so an interrupted run loses nothing and can be run again.

import { formatTime, invalid } from '@webtable/content/input';
import { urlOf } from '@webtable/engine/web';
import type { Capture, DrawnPage } from '@webtable/warc';
import { Failures, type WorkOptions } from './derived/failures.ts';
import type { Updater } from './derived/updater.ts';
import { type Clock, SLACK, serverClock } from './queries/clock.ts';
import { Pages, type TimedVisit } from './queries/pages.ts';
import { servedHeaders } from './queries/served-headers.ts';
import { isLostBody, unlessLost } from './record/bodies.ts';
import { record } from './record/record.ts';
import type { Store } from './record/store.ts';
import { sameAnswer, type Version } from './schema/model.ts';

const DAY = 86_400e6;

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

async function drawnAt(
  pages: Pages,
  url: string,
  { time, loads, state }: TimedVisit,
  version: Version,
): Promise<DrawnPage> {
  const [screenshot] = await pages.screenshots(url, { since: time, at: time });
  const png = screenshot && (await unlessLost(pages.png(url, screenshot)));
  return { html: await pages.drawn(url, version), screenshot: png, loads, wasPassedOver: state?.wasPassedOver };
}

async function captureOf(pages: Pages, url: string, visit: TimedVisit, time: number): Promise<Capture | undefined> {
  const { status, headers = [], state, error = '', message = '' } = visit;
  if (status === undefined) return { url, time, error, message };
  const body = new Uint8Array();
  if (!state) return { url, time, status, headers, body };
  if (visit.dropped) return undefined;
  const inForce = await pages.version(url, time);
  const isDrawn = state.drawn && (visit.drew || state.drawn !== inForce?.drawn);
  const drawn = isDrawn ? await drawnAt(pages, url, visit, await pages.requireVersion(url, visit.time)) : undefined;
  const marks = { drawn, drawError: visit.drawError, loaded: state.loaded };
  // A 304 confirms the version in force at its time. At the new time, that may be a different version.
  if (status === 304 && sameAnswer(state, inForce)) return { url, time, status, headers, body, ...marks };
  const version = await pages.requireVersion(url, visit.time);
  const served = status === 304 ? await servedHeaders(pages, url, visit, version) : headers;
  return { url, time, status: state.status, headers: served, body: await pages.body(url, version), ...marks };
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
  if (jump.kind === 'behind' && at === undefined) throw invalid(jump.message);
  if (at !== undefined && at > now) throw invalid(`${formatTime(at)} is in the future too.`);
  if (at === undefined && jump.shift === undefined)
    throw invalid('No server dated those visits, so say when they were made, as in "webtable clock --fix --at 2h".');

  const pages = new Pages(store).exact;
  const since = now + SLACK;
  const removed: string[] = [];
  await updater.cutOff(since, options, async (key) => {
    const url = urlOf(key);
    const timeOf = await serverClock(store.tables, key, since);
    let last = -Infinity;
    for await (const visit of pages.visits(url, { since, reverse: true })) {
      options.signal?.throwIfAborted();
      const [served, estimate] = [timeOf(visit), at ?? visit.time - (jump.shift as number)];
      // No visit was made long before the others of its jump, whatever its server says.
      const dated = served !== undefined && served < since && (at !== undefined || served > estimate - DAY);
      last = Math.max(Math.min(dated ? served : estimate, now), last + 1000);
      const capture = await captureOf(pages, url, visit, last).catch((error: unknown) => {
        if (!isLostBody(error)) throw error;
        if (removed.at(-1) !== key) removed.push(key);
      });
      if (!capture) continue;
      last = (await record(store, { ...capture, route: true })).time;
      done.visits++;
      done.estimated += Number(!dated);
    }
    done.pages++;
  });
  await updater.update({ ...options, now: -Infinity });
  await Failures.during(options, async (failures) => {
    const cause = new Error('One of them has lost its body, and is removed.');
    for (const key of removed) failures.add(key, 'move all the versions of', cause);
  });
  return done;
}
