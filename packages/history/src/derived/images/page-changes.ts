// The changes that replaced images make of one page.
import { tokenRemover } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { unlessLost } from '../../record/bodies.ts';
import { type Mutation, WritePlanner } from '../../record/page-write.ts';
import { analyseVersion } from '../../record/sources.ts';
import type { Store } from '../../record/store.ts';
import type { ReplacedImage, Replacement } from '../../schema/images.ts';
import { withTime } from '../../schema/model.ts';
import { reasonFor } from './difference.ts';
import { limits } from './limits.ts';

/** Every replacement that is reported, by its image's URL and then by its time. */
export type Replacements = ReadonlyMap<string, ReadonlyMap<number, Replacement>>;

type Candidate = ReplacedImage & Replacement;

/** The replacements from a time on of images that the page then led to, oldest first. */
async function candidatesOf({ tables }: Store, key: string, since: number, all: Replacements): Promise<Candidate[]> {
  const found: Candidate[] = [];
  let until = Infinity;
  for await (const { timestamp, value } of tables.pages.versions(key, 'outlinks', '')) {
    for (const { url } of value.resources)
      for (const [to, replacement] of all.get(url) ?? [])
        if (to >= Math.max(since, timestamp) && to < until) found.push({ url, to, ...replacement });
    if (timestamp <= since) break;
    until = timestamp;
  }
  return found.sort((a, b) => a.to - b.to || (a.url < b.url ? -1 : 1));
}

/** Returns a function that tells whether the page showed an image at a time, in a part whose changes count. */
async function showing(store: Store, key: string): Promise<(url: string, at: number) => Promise<boolean>> {
  const withoutTokens = tokenRemover(await store.sites.rulesFor(key));
  const read = new Map<number, ReadonlySet<string>>();
  return async (url, at) => {
    const version = await store.tables.pages.version(key, 'version', '', { at });
    if (version?.value.kind !== 'html' || !isSuccess(version.value.status)) return false;
    const images =
      read.get(version.timestamp) ??
      new Set((await unlessLost(analyseVersion(store, key, withTime(version))))?.watched?.images);
    if (read.size >= limits.recentVersions) read.clear();
    read.set(version.timestamp, images);
    return images.has(withoutTokens(url, true));
  };
}

/** The images of each change, by the time of the first of them. */
async function changesOf(store: Store, key: string, candidates: Candidate[]): Promise<Map<number, ReplacedImage[]>> {
  const changes = new Map<number, ReplacedImage[]>();
  const shows = await showing(store, key);
  let open: { time: number; visit: number | undefined; images: Map<string, ReplacedImage> } | undefined;
  for (const { url, from, to, lastSeen, again } of candidates) {
    const [visit, before] = await store.tables.pages.versions(key, 'visit', '', { at: to, limit: 2 }).toArray();
    // A crawl visits some of its pages before an image and some after, so it is halfway between two visits to the image
    // that tells whether a page had the old picture. One that has only just got the image has a change of its own.
    const hadIt = async (): Promise<boolean> =>
      (await shows(url, Math.floor(lastSeen / 2 + to / 2))) || (before !== undefined && shows(url, before.timestamp));
    if (!(await shows(url, to)) || !(await hadIt())) continue;
    if (!open || open.visit !== visit?.timestamp || to - open.time > limits.togetherMicros || open.images.has(url))
      open = open?.time === to ? open : { time: to, visit: visit?.timestamp, images: new Map() };
    if (open.images.size >= limits.imagesPerChange) continue;
    const image = { url, from, to, again };
    open.images.set(url, image);
    if (open.images.size === 1) changes.set(open.time, []);
    changes.get(open.time)?.push(image);
  }
  return changes;
}

/** Makes a page's changes with the cause `image` those that it should have, from a time on. Hold the page's lock. */
export async function updatePageChanges(store: Store, key: string, noted: number, all: Replacements): Promise<void> {
  const { tables, committer } = store;
  const summary = await tables.pages.value(key, 'summary', '');
  const columns = await tables.images.table.columns(key, 'shown').toArray();
  // A change that began a little earlier may gain or lose an image.
  const since = columns.find(({ qualifier }) => qualifier >= noted - limits.togetherMicros)?.qualifier ?? noted;
  const start = Math.min(since, noted);
  const covered = new Set(
    columns.flatMap(({ qualifier, value }) => (qualifier < start ? value.map(({ url, to }) => `${to} ${url}`) : [])),
  );
  const stored = new Map(columns.flatMap(({ qualifier, value }) => (qualifier < start ? [] : [[qualifier, value]])));
  const candidates = (await candidatesOf(store, key, start, all)).filter(({ url, to }) => !covered.has(`${to} ${url}`));
  const wanted = await changesOf(store, key, candidates);
  let before = summary;
  for (const time of new Set([...stored.keys(), ...wanted.keys()])) {
    const [old, now] = [stored.get(time), wanted.get(time)];
    if (JSON.stringify(old) === JSON.stringify(now)) continue;
    const plan = new WritePlanner(key);
    if (old) plan.removeChange(time, 'image', 'changed');
    if (now) plan.addChange(time, 'image', { kind: 'changed', weight: 'minor', reason: reasonFor(now) });
    const write = plan.finish(before, before);
    const shown: Mutation = now
      ? { table: 'images', row: key, put: { shown: [[time, now]] } }
      : { table: 'images', row: key, delete: { family: 'shown', qualifier: time } };
    before = await committer.commit({ ...write, mutations: [...write.mutations, shown] });
  }
}
