import { STATUS_CODES } from 'node:http';
import {
  analyserName,
  bodyDigest,
  contentLimits,
  NO_OUTLINKS,
  type Outlinks,
  type Rules,
  redirectTarget,
  type Source,
  summariseOnAnyThread,
} from '@webtable/content';
import { header, holdsWholeFile, isAnswer, isGone, isSuccess } from '@webtable/content/http';
import { invalid, quote } from '@webtable/content/input';
import { rowKey, urlOf } from '@webtable/engine/web';
import type { Capture, Response } from '@webtable/warc';
import {
  type ChangeKind,
  type PageSummary,
  type State,
  type StoredChange,
  sameState,
  type Version,
  type Visit,
} from '../schema/model.ts';
import type { Tables } from '../schema/tables.ts';
import { asBuffer, hasBody } from './bodies.ts';
import { BodySurvey } from './body-survey.ts';
import { outageOf, reportOutages } from './outages.ts';
import { type Entry, type Mutation, type PageWrite, WritePlanner } from './page-write.ts';
import type { Store } from './store.ts';
import { Timeline } from './timeline.ts';

/** Different captures of one instant are set this far apart, so that each has a time that can be printed and typed. */
const STEP = 1000;
const REVISIT_HEADERS = new Set(['etag', 'last-modified', 'refresh', 'x-robots-tag']);
const SECRET_HEADERS = new Set(['set-cookie', 'set-cookie2', 'authentication-info', 'proxy-authentication-info']);

/** `unchanged` includes a new version that a reader would not notice. `changed` includes a page that moved or came back. */
export type Outcome = 'new' | 'changed' | 'unchanged' | 'gone' | 'failed';

export interface RecordOptions {
  /** Called at the last moment before the write. If it throws, nothing is stored. */
  readonly beforeCommit?: () => void;
  /** `false` says that `updateDerived` will leave the search index for later, so that the text need not be held for it. */
  readonly index?: boolean;
  /**
   * Any object that stands for one crawl or import. Captures that give the same one check their unchanged bodies
   * together, which is far quicker. A body that is lost during the run may then be left for the next.
   */
  readonly run?: object;
  /** The name of the crawl that has just made the capture. Without one, no alert or webhook hears of what it changes. */
  readonly crawl?: string;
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

/** What a capture adds to its page's history, if that is a version or a change. */
export interface Novelty {
  readonly key: string;
  readonly rules: Rules;
  readonly recorded: Recorded;
  readonly fields: Entry['fields'];
  readonly changes: readonly (readonly [cause: 'version' | 'outage', change: StoredChange])[];
}

/** Only the fields of a state, from a version that has more. */
const stateIn = ({ status, digest, location }: State): State => ({ status, digest, location });

function visitOf(capture: Capture, url: string, rules: Rules, inForce: State | undefined): Visit {
  if ('error' in capture) return { error: capture.error, message: capture.message };
  const { body } = capture;
  const status = holdsWholeFile(capture) ? 200 : capture.status;
  const headers = capture.headers.filter(([name]) => !SECRET_HEADERS.has(name));
  const size = body.length;
  if (status === 304 && inForce) return { status, headers, size, state: stateIn(inForce) };
  if (status === 304 || !isAnswer(status)) {
    const message = `The server answered ${`${status} ${STATUS_CODES[status] ?? ''}`.trim()}.`;
    return { status, headers, size, error: 'status', message };
  }
  const location =
    status >= 300 && status < 400 ? redirectTarget(header(capture.headers, 'location'), url, rules) : undefined;
  return { status, headers, size, state: { status, digest: bodyDigest(body), location } };
}

function sourceOf({ headers, body }: Response, url: string): Source {
  const type = header(headers, 'content-type') ?? '';
  return { url, type, body: asBuffer(body) };
}

/** A body as a version, which has yet to be compared with the one before. */
export async function entryOf(
  source: Source,
  time: number,
  state: State,
  rules: Rules,
): Promise<Entry & { text: Uint8Array; wholeText?: string }> {
  const { type, body } = source;
  const analysis = await summariseOnAnyThread(source, rules);
  const { kind, title, language, fingerprint, sha1, text, wholeText, outlinks, fields, unmatched } = analysis;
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
    unmatched: content ? unmatched : undefined,
    fingerprint,
    analyser: analyserName(rules),
  };
  return {
    version,
    text,
    wholeText,
    outlinks: content ? outlinks : NO_OUTLINKS,
    fields: content ? fields : undefined,
    body: async () => body,
  };
}

function outcomeOf(before: Version | undefined, now: Version, change: ChangeKind | undefined): Outcome {
  if (!before || change === 'new') return 'new';
  if (isGone(now.status) && !isGone(before.status)) return 'gone';
  return change ? 'changed' : 'unchanged';
}

/** A page's summary after one more visit. No successful visit may be later than this one. */
export function withVisit(old: PageSummary | undefined, time: number, visit: Visit, versions: number): PageSummary {
  const lastVisit = Math.max(time, old?.lastVisit ?? time);
  if (!visit.state) return { ...old, versions, lastVisit, failures: (old?.failures ?? 0) + 1 };
  // An error page's validators are not kept, because the real page may come back with an older date.
  const fresh = (isSuccess(visit.state.status) && visit.headers?.filter(([name]) => REVISIT_HEADERS.has(name))) || [];
  // A 304 may leave out headers that have not changed.
  const kept = visit.status === 304 ? (old?.headers?.filter(([name]) => header(fresh, name) === undefined) ?? []) : [];
  return { versions, lastVisit, lastSeen: time, failures: 0, headers: [...kept, ...fresh] };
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

function changesOf(version: Version | undefined, outage: ChangeKind | undefined, visit: Visit): Novelty['changes'] {
  const changes: Novelty['changes'][number][] = [];
  if (version?.change)
    changes.push(['version', { kind: version.change, status: version.status, location: version.location }]);
  if (outage) changes.push(['outage', { kind: outage, status: visit.status, message: visit.message }]);
  return changes;
}

/** Works out what a capture changes, and writes nothing. There is no `write` if the capture is stored already. */
export async function planCapture(
  tables: Tables,
  key: string,
  capture: Capture,
  rules: Rules,
  survey?: BodySurvey,
): Promise<{ recorded: Recorded; write: PageWrite | undefined; novelty?: Novelty }> {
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

  const plan = new WritePlanner(key);
  const same = before && before.version.digest === visit.state?.digest ? before.version : undefined;
  const isNewest = async (version: Version): Promise<boolean> =>
    time >= (summary?.lastVisit ?? time) || (await pages.version(key, 'version', ''))?.timestamp === version.time;
  const isStored = async (version: Version): Promise<boolean> =>
    survey && (await isNewest(version)) ? survey.hasNewest(key, version) : hasBody(tables, key, version);
  const lost = same && !(await isStored(same)) ? same : undefined;
  const restores = lost !== undefined && visit.status !== 304;
  if (restores) plan.restoreBody(await timeline.firstWithBody(lost), sourceOf(capture as Response, url).body);
  const health = lost && (restores ? ({ restored: true } as const) : ({ bodyLost: true } as const));
  const afresh = restores || undefined;
  if (repeated) {
    const recorded = { ...result(visit.state ? 'unchanged' : 'failed', before), repeated, ...health };
    return { recorded, write: restores ? plan.finish(summary, summary, afresh) : undefined };
  }

  const late = summary !== undefined && time < summary.lastVisit;
  // A 304 only confirms the version in force at its time. It has no body, so it never makes a version.
  const differs =
    visit.state && visit.status !== 304 && !sameState(visit.state, before?.version) ? visit.state : undefined;
  const fresh = differs && (await entryOf(sourceOf(capture as Response, url), time, differs, rules));
  const added = fresh && (await timeline.insert(plan, before, fresh, late));
  const now = added ?? before;
  const outage =
    late || outageOf(visit, summary?.failures ?? 0)
      ? await reportOutages(tables, plan, key, { timestamp: time, value: visit })
      : undefined;
  plan.addVisit(time, visit);
  const updated = await summarise(tables, key, summary, time, visit, plan.counts.versions);

  const change = added?.version.change ?? outage;
  const outcome = now && visit.state ? outcomeOf(before?.version, now.version, change) : 'failed';
  const details = { text: fresh?.text, wholeText: fresh?.wholeText, change };
  const recorded = Object.assign(result(outcome, now), details, health);
  const novelty =
    added || outage
      ? { key, rules, recorded, fields: fresh?.fields, changes: changesOf(added?.version, outage, visit) }
      : undefined;
  return { recorded, write: plan.finish(summary, updated, afresh), novelty };
}

/** Stores one capture in one batch, with the cells that `notesFor` gives if a crawl has found something new. */
export async function record(
  { tables, sites, locks, committer, recent }: Store,
  capture: Capture,
  { beforeCommit, index, run, crawl }: RecordOptions = {},
  notesFor?: (crawl: string, novelty: Novelty) => Promise<Mutation[]>,
): Promise<Recorded> {
  const key = rowKey(capture.url);
  if (capture.url.length > contentLimits.urlBytes)
    throw invalid(`${quote(capture.url)} is longer than the limit of ${contentLimits.urlBytes} bytes for a URL.`);
  if (!Number.isSafeInteger(capture.time))
    throw invalid(`A capture's time must be whole microseconds since 1970, not ${capture.time}.`);
  return locks.run(key, async () => {
    const { recorded, write, novelty } = await planCapture(
      tables,
      key,
      capture,
      await sites.rulesFor(key),
      BodySurvey.of(tables, run),
    );
    const notes = novelty && crawl !== undefined ? await notesFor?.(crawl, novelty) : undefined;
    const noted = write && notes?.length ? { ...write, mutations: [...write.mutations, ...notes] } : write;
    if (noted) await committer.commit(noted, beforeCommit);
    if (recorded.version && recorded.text && index !== false) recent.keep(key, recorded.version, recorded.text);
    return recorded;
  });
}
