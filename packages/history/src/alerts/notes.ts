// Who is to hear of a capture. Conditions are tested here, while both versions are sure to be stored, and both are read
// under the same rules. So neither retention, new rules nor an upgrade can lose an alert or make one.
import { pageKey } from '@webtable/engine/web';
import type { Mutation } from '../record/page-write.ts';
import type { Novelty } from '../record/record.ts';
import type { Store } from '../record/store.ts';
import { type Alert, type Note, noteRow } from '../schema/alerts.ts';
import { isAsset } from '../schema/model.ts';
import { rangesUnder, type Site } from '../schema/site.ts';
import { isNarrowed } from './definition.ts';
import { breakage, concerns, conditionsMet } from './findings.ts';
import { isFirstCrawl, type OldPages } from './old-pages.ts';
import { lastContent, readingsOf } from './readings.ts';
import type { Redirects } from './redirects.ts';
import { type AlertIndex, type WatchedSettings, webhookId } from './watchers.ts';

type Notes = readonly (readonly [cause: string, note: Note])[];
type Sites = readonly Site<WatchedSettings | undefined>[];

/** What is kept from one capture of a crawl to the next. */
export interface Lookups {
  readonly index: AlertIndex;
  readonly redirects: Redirects;
  readonly oldPages: OldPages;
}

const outagesOf = ({ changes }: Novelty): Notes => changes.filter(([cause]) => cause === 'outage');

async function notesByAlert(
  store: Store,
  { redirects }: Lookups,
  novelty: Novelty,
  alerts: readonly Alert[],
  sites: Sites,
): Promise<(readonly [id: string, Notes])[]> {
  const { key, recorded, rules, changes } = novelty;
  const [change, outages] = [changes.find(([cause]) => cause === 'version')?.[1], outagesOf(novelty)];
  if (alerts.length === 0 || !recorded.text) return alerts.map(({ id }) => [id, outages]);

  // If the earlier body is lost, a condition that holds now counts as newly met.
  const { now, earlier } = await readingsOf(store, novelty, alerts);
  const [before] = earlier;
  const broken = before && now && breakage(before, now, rules);
  const comesOrGoes = change && change.kind !== 'new' && change.kind !== 'changed';
  const names = comesOrGoes && alerts.some(isNarrowed) ? await redirects.namesOf(key) : [];
  const versionNote = (alert: Alert): Note | undefined => {
    const met = now && isNarrowed(alert) && conditionsMet(alert, earlier, now, rules);
    if (broken) return { kind: 'broken', finding: met ? `${broken} ${met}` : broken };
    if (met) return { kind: 'changed', ...change, finding: met };
    if (!isNarrowed(alert)) return change;
    if (!comesOrGoes) return undefined;
    // The page has gone, moved or come back, which matters if it is one that the condition was meant for.
    const isNamed =
      sites.some(({ seed }) => names.includes(pageKey(seed))) ||
      (alert.under !== undefined && rangesUnder(alert.under).some(({ prefix }) => names.includes(prefix)));
    return isNamed || (before && concerns(alert, before)) ? change : undefined;
  };
  return alerts.map((alert) => {
    const note = versionNote(alert);
    return [alert.id, note ? [['version', note], ...outages] : outages];
  });
}

/** Who is not to hear of a page that is stored for the first time. A webhook hears of all that a first crawl finds. */
async function sparedOfNewPage(
  store: Store,
  { oldPages }: Lookups,
  key: string,
  sites: Sites,
): Promise<'all' | 'alerts' | undefined> {
  const areFirst = await Promise.all(sites.map((site) => isFirstCrawl(store, site)));
  if (areFirst.every(Boolean)) return 'alerts';
  const why = await oldPages.whyMissed(key);
  return why && (why === 'unread' ? 'all' : 'alerts');
}

/** An image may lie anywhere, and which pages show it is known only after `updateDerived`. */
async function notesOfAsset(
  store: Store,
  index: AlertIndex,
  { key, recorded }: Novelty,
): Promise<(readonly [string, Notes])[]> {
  const alerts = (await index.all()).filter(({ minor }) => minor);
  const isReplaced = alerts.length > 0 && recorded.text && (await lastContent(store, key, recorded.time));
  return isReplaced ? alerts.map(({ id }) => [id, [['asset', { kind: 'changed' }]]]) : [];
}

/** The notes to store in the same batch as a capture of a crawl. */
export async function noteWatchers(
  store: Store,
  lookups: Lookups,
  crawl: string,
  novelty: Novelty,
): Promise<Mutation[]> {
  const [{ key, recorded, changes }, { index, redirects }] = [novelty, lookups];
  const sites = await store.sites.covering<WatchedSettings | undefined>(key);
  const webhooks = new Set(sites.flatMap(({ settings }) => settings?.webhook ?? []));
  if (webhooks.size === 0 && (await index.all()).length === 0) return [];
  const { version } = recorded;
  if (version?.location) redirects.add(key, version.location, sites);
  const isOfAsset = version && isAsset(version);
  const alerts = isOfAsset ? [] : await index.find(key, redirects);
  const isNew = webhooks.size + alerts.length > 0 && changes.some(([, { kind }]) => kind === 'new');
  const spared = isNew ? await sparedOfNewPage(store, lookups, key, sites) : undefined;
  const outages = outagesOf(novelty);
  const watchers: (readonly [string, Notes])[] = [
    ...Array.from(webhooks, (url) => [webhookId(url), spared === 'all' ? outages : changes] as const),
    ...(isOfAsset ? await notesOfAsset(store, index, novelty) : []),
    ...(spared
      ? alerts.map(({ id }) => [id, outages] as const)
      : await notesByAlert(store, lookups, novelty, alerts, sites)),
  ];
  return watchers.flatMap(([id, notes]) =>
    notes.map(
      ([cause, note]): Mutation => ({
        table: 'alerts',
        row: noteRow(id, crawl),
        put: { note: [[[recorded.time, key, cause], note]] },
      }),
    ),
  );
}
