import { contentLimits, NO_OUTLINKS, type Outlinks, type Rules } from '@webtable/content';
import { header, isGone, isSuccess } from '@webtable/content/http';
import { invalid, quote } from '@webtable/content/input';
import { pageKey, rowKey, urlOf } from '@webtable/engine/web';
import type { Capture, Response } from '@webtable/warc';
import { hasOtherWriters } from '../cluster.ts';
import {
  type ChangeKind,
  type PageSummary,
  type StoredChange,
  sameState,
  stateIn,
  type Version,
  type Visit,
} from '../schema/model.ts';
import type { Tables } from '../schema/tables.ts';
import { asBuffer, hasBody } from './bodies.ts';
import { isSwitch, type Side } from './drawing-switch.ts';
import { type EarlySummary, summariseEarly } from './early-summary.ts';
import { entryOf } from './entry.ts';
import { WriteConflict } from './locks.ts';
import { noindexHeaderOf } from './noindex-header.ts';
import { outageOf, reportOutages } from './outages.ts';
import { type Entry, type Mutation, type PageWrite, WritePlanner } from './page-write.ts';
import { keepScreenshot } from './screenshots.ts';
import type { Store } from './store.ts';
import { Timeline } from './timeline.ts';
import { contentsOf, isLeftOut, isRepeat, visitOf } from './visit.ts';

/** Different captures of one instant are set this far apart, so that each has a time that can be printed and typed. */
const STEP = 1000;
const REVISIT_HEADERS = new Set(['etag', 'last-modified', 'refresh', 'x-robots-tag']);

/** `unchanged` includes a new version that a reader would not notice. `changed` includes a page that moved or came back. */
export type Outcome = 'new' | 'changed' | 'unchanged' | 'gone' | 'failed';

export interface RecordOptions {
  /** Called at the last moment before the write. If it throws, nothing is stored. */
  readonly beforeCommit?: () => void;
  /** `false` says that `updateDerived` will leave the search index for later, so that the text need not be held for it. */
  readonly index?: boolean;
  /** The name of the crawl that has just made the capture. Without one, no alert or webhook hears of what it changes. */
  readonly crawl?: string;
  /** Has the body read at once, while earlier captures of its page are stored. That is wasted if it makes no version. */
  readonly isLikelyNew?: boolean;
  /** The page's summary as the caller has read it, which saves a cluster a read. It does no harm if it is out of date. */
  readonly read?: { readonly summary: PageSummary | undefined };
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
  /** Set if the page has been erased and is kept out, so that nothing was stored. The outcome is then `failed`. */
  readonly erased?: true;
}

/** What a capture adds to its page's history, if that is a version or a change. */
export interface Novelty {
  readonly key: string;
  readonly rules: Rules;
  readonly recorded: Recorded;
  readonly fields: Entry['fields'];
  readonly changes: readonly (readonly [cause: 'version' | 'outage', change: StoredChange])[];
  /** Set if the page starts or stops being drawn here. It gives what to compare in place of the two versions. */
  readonly sides?: () => Promise<readonly [Side, Side]>;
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
  early?: EarlySummary,
  read?: RecordOptions['read'],
): Promise<{ recorded: Recorded; write: PageWrite | undefined; novelty?: Novelty }> {
  const { pages } = tables;
  const url = urlOf(key);
  const summary = read ? read.summary : await pages.value(key, 'summary', '');
  const timeline = new Timeline(tables, key, rules);
  let { time } = capture;
  let before = summary && (await timeline.at(time));
  let visit = await visitOf(capture, url, rules, before);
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
    repeated = isRepeat(visit, taken);
    if (repeated) break;
    time += STEP;
    before = await timeline.at(time);
    visit = await visitOf(capture, url, rules, before);
  }
  if (isLeftOut(capture, visit, before?.version))
    return { recorded: result(visit.state ? 'unchanged' : 'failed', before), write: undefined };

  const plan = new WritePlanner(key);
  const same = before && before.version.digest === visit.state?.digest ? before.version : undefined;
  const lost = same && !(await hasBody(tables, key, same)) ? same : undefined;
  const response = capture as Response;
  if (lost && visit.status !== 304)
    plan.restore('digest', await timeline.firstWith('digest', lost), asBuffer(response.body));
  const drawn = visit.drew && response.drawn;
  if (drawn && before && before.version.drawn === visit.state?.drawn && !(await before.drawn()))
    plan.restore('drawn', await timeline.firstWith('drawn', before.version), asBuffer(drawn.html));
  const afresh = !plan.isEmpty || undefined;
  const health = {
    ...(afresh && { restored: afresh }),
    ...(lost && visit.status === 304 && { bodyLost: true as const }),
  };
  if (repeated) {
    if (drawn?.screenshot) await keepScreenshot(tables, plan, key, time, drawn.screenshot, false);
    const recorded = { ...result(visit.state ? 'unchanged' : 'failed', before), repeated, ...health };
    return { recorded, write: plan.isEmpty ? undefined : plan.finish(summary, summary, afresh) };
  }

  const late = summary !== undefined && time < summary.lastVisit;
  const inForce = same && { ...same, noindexHeader: await noindexHeaderOf(tables, key, same, time) };
  const differs = sameState(visit.state, inForce ?? before?.version) ? undefined : visit.state;
  const contents = differs && (await contentsOf(response, differs, before));
  // A 304 whose stored body is lost can only confirm the version in force.
  if (differs && !contents && before) visit = { ...visit, state: stateIn(before.version), drew: undefined };
  const fresh = contents && (await entryOf(key, time, differs, contents, rules, await early?.(differs, rules)));
  const added = fresh && (await timeline.insert(plan, before, fresh, late));
  const now = added ?? before;
  if (visit.drew && drawn?.screenshot)
    await keepScreenshot(tables, plan, key, time, drawn.screenshot, added?.version.change !== undefined);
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
  const switched = before && added && isSwitch(before.version, added.version) ? ([before, added] as const) : undefined;
  const sides = switched && (() => timeline.sides(...switched));
  const novelty =
    added || outage
      ? { key, rules, recorded, fields: fresh?.fields, changes: changesOf(added?.version, outage, visit), sides }
      : undefined;
  return { recorded, write: plan.finish(summary, updated, afresh), novelty };
}

function keyOf(capture: Capture): string {
  const wasTried = !('error' in capture) && (capture.drawn !== undefined || capture.drawError !== undefined);
  return capture.route || wasTried ? pageKey(capture.url) : rowKey(capture.url);
}

function keptOut(key: string, time: number): Recorded {
  const visit = { error: 'erased', message: 'It has been erased, and is kept out.' };
  return { url: urlOf(key), outcome: 'failed', time, visit, version: undefined, outlinks: NO_OUTLINKS, erased: true };
}

/** Stores one capture in one batch, with the cells that `notesFor` gives if a crawl has found something new. */
export async function record(
  { tables, sites, locks, committer, recent }: Store,
  capture: Capture,
  { beforeCommit, index, crawl, isLikelyNew, read }: RecordOptions = {},
  notesFor?: (crawl: string, novelty: Novelty) => Promise<Mutation[]>,
): Promise<Recorded> {
  const key = keyOf(capture);
  if (capture.url.length > contentLimits.urlBytes)
    throw invalid(`${quote(capture.url)} is longer than the limit of ${contentLimits.urlBytes} bytes for a URL.`);
  if (!Number.isSafeInteger(capture.time))
    throw invalid(`A capture's time must be whole microseconds since 1970, not ${capture.time}.`);
  const early = isLikelyNew ? summariseEarly(sites, key, capture) : undefined;
  // With other writers, a write checks the summary that it was planned from. If that fails, it is planned again.
  const trusted = read && hasOtherWriters(tables.db) ? [read] : [];
  return locks.run(key, async () => {
    if (await sites.isErased(key)) return keptOut(key, capture.time);
    const given = trusted.pop();
    const { recorded, write, novelty } = await planCapture(
      tables,
      key,
      capture,
      await sites.rulesFor(key),
      early,
      given,
    );
    if (given && !write) throw new WriteConflict();
    const notes = novelty && crawl !== undefined ? await notesFor?.(crawl, novelty) : undefined;
    const noted = write && notes?.length ? { ...write, mutations: [...write.mutations, ...notes] } : write;
    if (noted) await committer.commit(noted, beforeCommit);
    if (recorded.version && recorded.text && index !== false) recent.keep(key, recorded.version, recorded.text);
    return recorded;
  });
}
