import { createHash } from 'node:crypto';
import { urlOf } from '@webtable/engine/web';
import { limits } from '../limits.ts';
import type { Version } from '../model.ts';
import { readAhead } from '../read-ahead.ts';
import { Batches } from '../settling/batches.ts';
import type { Failures } from '../settling/failures.ts';
import type { PageNote } from '../settling/pending.ts';
import type { Parts } from '../settling/settler.ts';
import type { Tables } from '../tables.ts';
import { IndexWriter } from './index-writer.ts';
import { anchorTexts, fingerprintIn, ownTexts } from './page-documents.ts';
import { type IndexedPage, readManifest } from './schema.ts';
import { unite } from './spans.ts';

/** What may be out of date in the index's documents for one page. */
interface Work {
  /** The timestamps of the first and last notes that its versions differ, if there are any. */
  noted?: { since: number; until: number };
  afresh?: boolean;
  anchors?: boolean;
}

/** Removes the documents that are not wanted, and returns the others. */
async function keepWanted(
  writer: IndexWriter,
  stored: readonly (readonly [string, number])[],
  wanted: readonly { name: string; until: number; links?: number }[],
): Promise<Map<string, number>> {
  const byName = new Map(wanted.map((each) => [each.name, each]));
  const kept = new Map<string, number>();
  for (const [name, document] of stored) {
    const now = byName.get(name);
    if (now) kept.set(name, document);
    await (now ? writer.update(document, now.until, now.links) : writer.remove(document));
  }
  return kept;
}

/** What the index has of a page, and what it should have. */
interface Reading {
  readonly old: IndexedPage | undefined;
  readonly wanted: Awaited<ReturnType<typeof ownTexts>>;
  readonly lives: string;
  /** Undefined if its anchors stay as they are. */
  readonly said: Awaited<ReturnType<typeof anchorTexts>> | undefined;
  /** The text of the last that is wanted, if it was read ahead. */
  readonly lastText?: string;
}

/** Undefined if the version cannot be read. */
async function textOf(
  { pages, recent }: Parts,
  key: string,
  version: Version,
  failures: Failures,
): Promise<string | undefined> {
  return (
    recent.get(key, version) ??
    failures.attempt(key, 'index', async () => (await pages.read(urlOf(key), version)).lines.join('\n'))
  );
}

async function readPage({ tables }: Parts, key: string, work: Work): Promise<Reading | undefined> {
  const old = await tables.search.value(key, 'page', '');
  const wanted = old || work.noted !== undefined ? await ownTexts(tables, key) : [];
  if (!old && wanted.length === 0) return undefined;
  const spans = unite(wanted);
  const lives = createHash('sha1')
    .update(spans.map(({ from, until }) => `${from} ${until}`).join())
    .digest('base64url');
  const said = work.anchors || work.afresh || lives !== old?.lives ? await anchorTexts(tables, key, spans) : undefined;
  return { old, wanted, lives, said };
}

/** With the text that is most likely to be needed. A write that comes after this leaves a note of its own. */
async function readPageAhead(parts: Parts, key: string, work: Work, failures: Failures): Promise<Reading | undefined> {
  const reading = await readPage(parts, key, work);
  const last = reading?.wanted.at(-1);
  if (!reading || !last || last.version.size > limits.aheadBytes) return reading;
  if (!work.afresh && reading.old?.texts.some(([name]) => name === last.name)) return reading;
  return { ...reading, lastText: await textOf(parts, key, last.version, failures) };
}

/** Makes the index's documents for a page those that it should have, whatever they were. */
async function indexPage(
  parts: Parts,
  writer: IndexWriter,
  key: string,
  work: Work,
  { old, wanted, lives, said, lastText }: Reading,
  failures: Failures,
): Promise<void> {
  const page = old?.page ?? writer.newPage();

  const texts = await keepWanted(writer, old?.texts ?? [], work.afresh ? [] : wanted);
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
    const text = (name === wanted.at(-1)?.name ? lastText : undefined) ?? (await textOf(parts, key, version, failures));
    if (text === undefined && failures.isUnfinished(key)) continue;
    // A version whose body is lost is found by its title, until the body is back and the page is indexed afresh.
    if (!stored.has(version.fingerprint)) writer.setText(key, version.fingerprint, text?.toWellFormed());
    if (text !== undefined) stored.add(version.fingerprint);
    texts.set(name, await writer.add(key, page, { from, until, title: version.title ?? '', text: text ?? '' }));
  }

  let anchors = new Map(old?.anchors);
  if (said) {
    anchors = await keepWanted(writer, old?.anchors ?? [], work.afresh ? [] : said);
    for (const anchor of said)
      if (!anchors.has(anchor.name)) anchors.set(anchor.name, await writer.add(key, page, { ...anchor, title: '' }));
  }
  writer.setPage(key, { page, texts: [...texts], anchors: [...anchors], lives });
}

/** Where a round ended: at a page's note. */
interface Place {
  readonly key: string;
  readonly timestamp: number;
}

/** The notes after a place, by page and then newest first. One page may have more than fit in memory. */
async function* notesAfter({ pending }: Tables, after: Place | undefined): AsyncGenerator<Place & { value: PageNote }> {
  async function* older({ key, timestamp }: Place): AsyncGenerator<Place & { value: PageNote }> {
    for await (const note of pending.versions(key, 'page', '', { at: timestamp - 1 })) yield { key, ...note };
  }
  if (after) yield* older(after);
  for await (const row of pending.scan({ families: ['page'], versions: limits.notesAtOnce, after: after?.key })) {
    const notes = row.versions('page', '').map((note) => ({ key: row.key, ...note }));
    yield* notes;
    if (notes.length === limits.notesAtOnce) yield* older(notes.at(-1) as Place);
  }
}

/** The noted pages after a place, with those that they link to, as far as there is room. */
async function nextRound(
  tables: Tables,
  after: Place | undefined,
): Promise<{ round: Map<string, Work>; last?: Place }> {
  const round = new Map<string, Work>();
  const note = (key: string, work: Work): unknown => round.set(key, { ...round.get(key), ...work });
  for await (const { key, timestamp, value } of notesAfter(tables, after)) {
    const { noted, afresh } = round.get(key) ?? {};
    note(key, { noted: { since: timestamp, until: noted?.until ?? timestamp }, afresh: afresh || value.afresh });
    for (const target of value.targets) if (!round.get(target)?.anchors) note(target, { anchors: true });
    if (round.size >= limits.indexRoundPages) return { round, last: { key, timestamp } };
  }
  return { round };
}

/** Brings the search index up to date with the pages that are noted as pending, and counts those looked at. */
export async function updateIndex(parts: Parts, failures: Failures): Promise<number> {
  const { tables, turns } = parts;
  const { db, pending, search } = tables;
  const { signal } = failures;
  let after: Place | undefined;
  let done = 0;
  do {
    const { round, last } = await nextRound(tables, after);
    if (round.size === 0 && !(await readManifest(search)).segments.some(({ stale }) => stale)) break;
    const writer = await IndexWriter.open(tables);
    const ahead = async (key: string) =>
      db.shared
        ? failures.attempt(key, 'index', () => readPageAhead(parts, key, round.get(key) as Work, failures))
        : undefined;
    for await (const [key, early] of readAhead(db, [...round.keys()].sort(), ahead)) {
      signal?.throwIfAborted();
      const work = round.get(key) as Work;
      await turns.take(key, async () => {
        const reading = db.shared ? early : await failures.attempt(key, 'index', () => readPage(parts, key, work));
        if (reading) await indexPage(parts, writer, key, work, reading, failures);
      });
      if (writer.isFull) await writer.flush();
    }
    await writer.finish(signal);
    const writes = new Batches(tables);
    for (const [key, { noted }] of round)
      if (noted && !failures.isUnfinished(key))
        await writes.add((batch) => batch.delete(pending, key, { family: 'page', qualifier: '', ...noted }));
    await writes.commit();
    done += round.size;
    after = last;
  } while (after !== undefined);
  return done;
}
