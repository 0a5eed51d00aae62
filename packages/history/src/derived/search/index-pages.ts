import { createHash } from 'node:crypto';
import { isRemote, readAhead } from '../../cluster.ts';
import { limits } from '../../limits.ts';
import { analyseVersion } from '../../record/sources.ts';
import type { Store } from '../../record/store.ts';
import type { IndexedPage } from '../../schema/search.ts';
import type { Failures } from '../failures.ts';
import type { IndexWriter } from './index-writer.ts';
import { anchorTexts, fingerprintIn, type OwnText, ownTexts, unite } from './page-documents.ts';

/** What may be out of date in the index's documents for one page. */
export interface Work {
  /** The timestamps of the first and last notes that its versions differ, if there are any. */
  noted?: { since: number; until: number };
  afresh?: boolean;
  anchors?: boolean;
}

/** Removes the documents that are not wanted, and returns the others. */
function keepWanted(
  writer: IndexWriter,
  stored: readonly (readonly [string, number])[],
  wanted: readonly { name: string; until: number; links?: number }[],
): Map<string, number> {
  const byName = new Map(wanted.map((each) => [each.name, each]));
  const kept = new Map<string, number>();
  for (const [name, document] of stored) {
    const now = byName.get(name);
    if (now) {
      kept.set(name, document);
      writer.update(document, now.until, now.links);
    } else writer.remove(document);
  }
  return kept;
}

/** What the index has of a page, and what it should have. */
interface PageChanges {
  readonly old: IndexedPage | undefined;
  readonly wanted: Awaited<ReturnType<typeof ownTexts>>;
  readonly lives: string;
  /** Undefined if its anchors stay as they are. */
  readonly wantedAnchors: Awaited<ReturnType<typeof anchorTexts>> | undefined;
  /** The text of the last that is wanted, if it was read ahead. */
  readonly lastText?: string;
}

/** Undefined if the version cannot be read. */
async function textOf(
  store: Store,
  key: string,
  version: OwnText['version'],
  failures: Failures,
): Promise<string | undefined> {
  return (
    store.recent.get(key, version) ??
    failures.attempt(key, 'index', async () => (await analyseVersion(store, key, version)).lines.join('\n'))
  );
}

async function readPage({ tables }: Store, key: string, work: Work): Promise<PageChanges | undefined> {
  const old = await tables.search.value(key, 'page', '');
  const wanted = old || work.noted !== undefined ? await ownTexts(tables, key) : [];
  if (!old && wanted.length === 0) return undefined;
  const intervals = unite(wanted);
  const lives = createHash('sha1')
    .update(intervals.map(({ from, until }) => `${from} ${until}`).join())
    .digest('base64url');
  const wantedAnchors =
    work.anchors || work.afresh || lives !== old?.lives ? await anchorTexts(tables, key, intervals) : undefined;
  return { old, wanted, lives, wantedAnchors };
}

/** With the text that is most likely to be needed. A write that comes after this leaves a note of its own. */
async function readPageAhead(
  store: Store,
  key: string,
  work: Work,
  failures: Failures,
): Promise<PageChanges | undefined> {
  const changes = await readPage(store, key, work);
  const last = changes?.wanted.at(-1);
  if (!changes || !last || last.version.size > limits.aheadBytes) return changes;
  if (!work.afresh && changes.old?.texts.some(([name]) => name === last.name)) return changes;
  return { ...changes, lastText: await textOf(store, key, last.version, failures) };
}

/** Makes the index's documents for a page those that it should have, whatever they were. */
async function indexPage(
  store: Store,
  writer: IndexWriter,
  key: string,
  work: Work,
  { old, wanted, lives, wantedAnchors, lastText }: PageChanges,
  failures: Failures,
): Promise<void> {
  const page = old?.page ?? writer.newPage();

  const texts = keepWanted(writer, old?.texts ?? [], work.afresh ? [] : wanted);
  const stored = new Set([...texts.keys()].map(fingerprintIn));
  for (const fingerprint of new Set(old?.texts.map(([name]) => fingerprintIn(name))))
    if (!stored.has(fingerprint)) writer.setText(key, fingerprint, undefined);
  for (const { name, version, from, until } of wanted) {
    if (texts.has(name)) continue;
    if (writer.isFull && texts.size > 0) {
      writer.setPage(key, { page, texts: [...texts], anchors: old?.anchors ?? [], lives: '' });
      await writer.flush();
      failures.signal?.throwIfAborted();
    }
    const text = (name === wanted.at(-1)?.name ? lastText : undefined) ?? (await textOf(store, key, version, failures));
    if (text === undefined && failures.isUnfinished(key)) continue;
    // A version whose body is lost is found by its title, until the body is back and the page is indexed afresh.
    if (!stored.has(version.fingerprint)) writer.setText(key, version.fingerprint, text?.toWellFormed());
    if (text !== undefined) stored.add(version.fingerprint);
    texts.set(name, writer.add(key, page, { from, until, title: version.title ?? '', text: text ?? '' }));
  }

  let anchors = new Map(old?.anchors);
  // A page none of whose texts could be read has no record, by which its anchors could be found again.
  if (texts.size === 0) anchors = keepWanted(writer, old?.anchors ?? [], []);
  else if (wantedAnchors) {
    anchors = keepWanted(writer, old?.anchors ?? [], work.afresh ? [] : wantedAnchors);
    for (const anchor of wantedAnchors)
      if (!anchors.has(anchor.name)) anchors.set(anchor.name, writer.add(key, page, anchor));
  }
  writer.setPage(key, { page, texts: [...texts], anchors: [...anchors], lives });
}

/** Makes the index right for these pages. It may be repeated. */
export async function indexPages(
  store: Store,
  writer: IndexWriter,
  pages: readonly (readonly [key: string, work: Work])[],
  failures: Failures,
): Promise<void> {
  const { db } = store.tables;
  const ahead = async ([key, work]: (typeof pages)[number]) =>
    isRemote(db) ? failures.attempt(key, 'index', () => readPageAhead(store, key, work, failures)) : undefined;
  for await (const [[key, work], early] of readAhead(db, pages, ahead)) {
    failures.signal?.throwIfAborted();
    await store.locks.run(key, async () => {
      const changes = isRemote(db) ? early : await failures.attempt(key, 'index', () => readPage(store, key, work));
      if (changes) await indexPage(store, writer, key, work, changes, failures);
    });
    if (writer.isFull) await writer.flush();
  }
  await writer.flush();
}
