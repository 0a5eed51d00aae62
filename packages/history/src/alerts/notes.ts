// Who is to hear of a capture. Conditions are tested here, while both versions are sure to be stored, and both are read
// under the same rules. So neither retention, new rules nor an upgrade can lose an alert or make one.
import { analyserName, type Rules } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { unlessLost } from '../record/bodies.ts';
import type { Mutation } from '../record/page-write.ts';
import type { Novelty } from '../record/record.ts';
import { analyseVersion } from '../record/sources.ts';
import type { Store } from '../record/store.ts';
import { type Alert, type Note, noteRow } from '../schema/alerts.ts';
import { isAsset, type Version, withTime } from '../schema/model.ts';
import { rangesUnder, type Site } from '../schema/site.ts';
import { isNarrowed } from './definition.ts';
import { breakage, concerns, conditionsMet, NOTHING_READ, type Reading } from './findings.ts';
import { type AlertIndex, type WatchedSettings, webhookId } from './watchers.ts';

type Notes = readonly (readonly [cause: string, note: Note])[];

/** A page's last version before a time that was neither a redirect nor gone. */
export async function lastContent({ tables }: Store, key: string, time: number): Promise<Version | undefined> {
  for await (const cell of tables.pages.versions(key, 'version', '', { at: time - 1 }))
    if (isSuccess(cell.value.status)) return withTime(cell);
  return undefined;
}

function readingOf({ recorded: { version, text }, fields }: Novelty): Reading | undefined {
  if (!version || !text || !isSuccess(version.status)) return undefined;
  const { unmatched, language } = version;
  return { lines: text.length > 0 ? [new TextDecoder().decode(text)] : [], fields, unmatched, language };
}

/** Whether it is worth reading the earlier version to find out. */
function mayBeBroken(old: Version, now: Reading, rules: Rules): boolean {
  const known = old.analyser === analyserName(rules) ? old.unmatched : undefined;
  return now.lines.length === 0 || Boolean(now.unmatched?.some((selector) => !known?.includes(selector)));
}

/** The page before and after a capture. The earlier is left out if it is lost, or if nothing needs it. */
async function readingsOf(store: Store, novelty: Novelty, alerts: readonly Alert[]): Promise<(Reading | undefined)[]> {
  const { key, recorded, rules, sides } = novelty;
  if (sides) return (await sides()).map(({ analysis }) => analysis);
  const [old, now] = [await lastContent(store, key, recorded.time), readingOf(novelty)];
  const needsBefore = old && (alerts.some(isNarrowed) || (now && mayBeBroken(old, now, rules)));
  return [needsBefore ? await unlessLost(analyseVersion(store, key, old)) : undefined, now];
}

async function notesByAlert(
  store: Store,
  novelty: Novelty,
  alerts: readonly Alert[],
  sites: readonly Site<WatchedSettings | undefined>[],
): Promise<(readonly [id: string, Notes])[]> {
  const { key, recorded, rules, changes } = novelty;
  if (alerts.length === 0) return [];
  const change = changes.find(([cause]) => cause === 'version')?.[1];
  const outages = changes.filter(([cause]) => cause === 'outage');
  // A site's first crawl finds what there is to watch, and none of it is news.
  const isBaseline = change?.kind === 'new' && sites.every(({ settings }) => settings?.crawledAt === undefined);
  if (isBaseline || !recorded.text) return alerts.map(({ id }) => [id, outages]);

  // If the earlier body is lost, a condition that holds now counts as newly met.
  const [before, now] = await readingsOf(store, novelty, alerts);
  const broken = before && now && breakage(before, now, rules);
  const versionNote = (alert: Alert): Note | undefined => {
    const met = now && conditionsMet(alert, before ?? NOTHING_READ, now);
    if (broken) return { kind: 'broken', finding: met ? `${broken} ${met}` : broken };
    if (met) return { kind: 'changed', ...change, finding: met };
    if (!isNarrowed(alert)) return change;
    if (!change || change.kind === 'new' || change.kind === 'changed') return undefined;
    // The page has gone, moved or come back, which matters if it is one that the condition was meant for.
    const isNamed =
      sites.some(({ seed }) => seed === recorded.url) ||
      (alert.under !== undefined && rangesUnder(alert.under).some(({ prefix }) => prefix === key));
    return isNamed || (before && concerns(alert, before)) ? change : undefined;
  };
  return alerts.map((alert) => {
    const note = versionNote(alert);
    return [alert.id, note ? [['version', note], ...outages] : outages];
  });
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
  index: AlertIndex,
  crawl: string,
  novelty: Novelty,
): Promise<Mutation[]> {
  const { key, recorded, changes } = novelty;
  const sites = await store.sites.covering<WatchedSettings | undefined>(key);
  const webhooks = new Set(sites.flatMap(({ settings }) => settings?.webhook ?? []));
  const watchers = [
    ...Array.from(webhooks, (url): readonly [string, Notes] => [webhookId(url), changes]),
    ...(recorded.version && isAsset(recorded.version)
      ? await notesOfAsset(store, index, novelty)
      : await notesByAlert(store, novelty, await index.find(key), sites)),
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
