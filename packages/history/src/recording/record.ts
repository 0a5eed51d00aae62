import { STATUS_CODES } from 'node:http';
import {
  analyserName,
  bodyDigest,
  NO_OUTLINKS,
  type Outlinks,
  type Rules,
  redirectTarget,
  type Source,
  summariseOnAnyThread,
} from '@webtable/content';
import { header, holdsWholeFile, isAnswer, isGone, isSuccess } from '@webtable/content/http';
import { urlOf } from '@webtable/engine/web';
import type { Capture, Response } from '@webtable/warc';
import { hasBody } from '../bodies.ts';
import { type ChangeKind, type PageSummary, type State, sameState, type Version, type Visit } from '../model.ts';
import type { Tables } from '../tables.ts';
import { outageOf, reportOutages } from './outages.ts';
import { type Entry, PageWrite } from './page-write.ts';
import { withVisit } from './summary.ts';
import { Timeline } from './timeline.ts';

/** Different captures of one instant are set this far apart, so that each has a time that can be printed and typed. */
const STEP = 1000;
const SECRET_HEADERS = new Set(['set-cookie', 'set-cookie2', 'authentication-info', 'proxy-authentication-info']);

/** `unchanged` takes in a new version that is no change, and `changed` a page that moved or came back. */
export type Outcome = 'new' | 'changed' | 'unchanged' | 'gone' | 'failed';

export interface RecordOptions {
  /** Called at the last moment before the write. If it throws, nothing is stored. */
  readonly beforeCommit?: () => void;
  /** `false` says that `settle` will leave the search index for later, so that the text need not be held for it. */
  readonly index?: boolean;
}

export interface Recorded {
  readonly url: string;
  readonly outcome: Outcome;
  /** The time at which the visit is stored. */
  readonly time: number;
  readonly visit: Visit;
  /** The version in force at that time, and where it leads. */
  readonly version: Version | undefined;
  readonly outlinks: Outlinks;
  /** The visible text as UTF-8, a line for each block, if the capture made a new version. */
  readonly text?: Uint8Array;
  /** With `text`, where the site's rules keep `only` some parts: the text of the whole page. */
  readonly wholeText?: string;
  /** The kind of entry that it made in the feed. */
  readonly change?: ChangeKind;
  /** Set if this very capture was there already, so that it was not added. */
  readonly repeated?: true;
  /** Set if the version's body was lost, and this capture has stored it again. */
  readonly restored?: true;
  /** Set if it is lost still, because this capture is a 304. One with the body would store it again. */
  readonly bodyLost?: true;
}

function visitOf(capture: Capture, url: string, rules: Rules, inForce: State | undefined): Visit {
  if ('error' in capture) return { error: capture.error, message: capture.message };
  const { body } = capture;
  const status = holdsWholeFile(capture) ? 200 : capture.status;
  const headers = capture.headers.filter(([name]) => !SECRET_HEADERS.has(name));
  const size = body.length;
  if (status === 304 && inForce)
    return {
      status,
      headers,
      size,
      state: { status: inForce.status, digest: inForce.digest, location: inForce.location },
    };
  if (status === 304 || !isAnswer(status))
    return {
      status,
      headers,
      size,
      error: 'status',
      message: `The server answered ${`${status} ${STATUS_CODES[status] ?? ''}`.trim()}.`,
    };
  const location =
    status >= 300 && status < 400 ? redirectTarget(header(capture.headers, 'location'), url, rules) : undefined;
  return { status, headers, size, state: { status, digest: bodyDigest(body), location } };
}

function sourceOf({ headers, body }: Response, url: string): Source {
  const type = header(headers, 'content-type') ?? '';
  return { url, type, body: Buffer.from(body.buffer, body.byteOffset, body.length) };
}

/** A body as a version, which has yet to be compared with the one before. */
export async function entryOf(
  { url, type, body }: Source,
  time: number,
  state: State,
  rules: Rules,
): Promise<Entry & { text: Uint8Array; wholeText?: string }> {
  const { kind, title, language, fingerprint, sha1, text, wholeText, outlinks } = await summariseOnAnyThread(
    { url, type, body },
    rules,
  );
  const content = isSuccess(state.status);
  const version = {
    status: state.status,
    digest: state.digest,
    location: state.location,
    time,
    type,
    size: body.length,
    sha1,
    kind,
    title: content ? title : undefined,
    language,
    fingerprint,
    analyser: analyserName(rules),
  };
  return { version, text, wholeText, outlinks: content ? outlinks : NO_OUTLINKS, body: async () => body };
}

function outcomeOf(before: Version | undefined, now: Version, change: ChangeKind | undefined): Outcome {
  if (!before || change === 'new') return 'new';
  if (isGone(now.status) && !isGone(before.status)) return 'gone';
  return change ? 'changed' : 'unchanged';
}

async function summarise(
  { pages }: Tables,
  key: string,
  old: PageSummary | undefined,
  time: number,
  visit: Visit,
  versionsAdded: number,
): Promise<PageSummary> {
  const versions = (old?.versions ?? 0) + versionsAdded;
  if (old && time < (old.lastSeen ?? -Infinity)) return { ...old, versions };
  const summary = withVisit(old, time, visit, versions);
  if (!visit.state || time === summary.lastVisit) return summary;
  return { ...summary, failures: (await pages.versions(key, 'visit', '', { since: time + 1 }).toArray()).length };
}

/** Stores one capture in one batch. Calls for one page must not overlap. */
export async function record(
  tables: Tables,
  key: string,
  capture: Capture,
  rules: Rules,
  { beforeCommit }: RecordOptions = {},
): Promise<Recorded> {
  const { pages } = tables;
  const url = urlOf(key);
  const summary = await pages.value(key, 'summary', '');
  const timeline = new Timeline(tables, key, rules);
  let { time } = capture;
  let before = summary && (await timeline.at(time));
  const visit = visitOf(capture, url, rules, before?.version);
  const result = (outcome: Outcome, entry: Entry | undefined): Recorded => ({
    url,
    outcome,
    time,
    visit,
    version: entry?.version,
    outlinks: entry?.outlinks ?? NO_OUTLINKS,
  });

  let repeated = false;
  while (summary && time <= summary.lastVisit) {
    const taken = await pages.value(key, 'visit', '', { since: time, at: time });
    if (!taken) break;
    repeated = taken.status === visit.status && taken.error === visit.error && sameState(taken.state, visit.state);
    if (repeated) break;
    time += STEP;
    before = await timeline.at(time);
  }

  const write = new PageWrite(tables, key);
  const same = before && before.version.digest === visit.state?.digest ? before.version : undefined;
  const lost = same && !(await hasBody(tables, key, same)) ? same : undefined;
  const restores = lost !== undefined && visit.status !== 304;
  if (restores) write.restoreBody(await timeline.firstWithBody(lost), sourceOf(capture as Response, url).body);
  const health = lost && (restores ? ({ restored: true } as const) : ({ bodyLost: true } as const));
  const afresh = restores || undefined;
  if (repeated) {
    if (restores) await write.commit(summary, summary, { beforeCommit, afresh });
    return { ...result(visit.state ? 'unchanged' : 'failed', before), repeated, ...health };
  }

  const late = summary !== undefined && time < summary.lastVisit;
  // A 304 vouches for what was in force at its own time, and has no body to make a version of.
  const differs =
    visit.state && visit.status !== 304 && !sameState(visit.state, before?.version) ? visit.state : undefined;
  const fresh = differs && (await entryOf(sourceOf(capture as Response, url), time, differs, rules));
  const added = fresh && (await timeline.insert(write, before, fresh, late));
  const now = added ?? before;
  const outage =
    late || outageOf(visit, summary?.failures ?? 0)
      ? await reportOutages(tables, write, key, { timestamp: time, value: visit })
      : undefined;
  write.addVisit(time, visit);
  const updated = await summarise(tables, key, summary, time, visit, write.versionsAdded);
  await write.commit(summary, updated, { beforeCommit, afresh });

  const change = added?.version.change ?? outage;
  const outcome = now && visit.state ? outcomeOf(before?.version, now.version, change) : 'failed';
  return Object.assign(result(outcome, now), { text: fresh?.text, wholeText: fresh?.wholeText, change }, health);
}
