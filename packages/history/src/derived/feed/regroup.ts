import { readAhead } from '../../cluster.ts';
import type { Store } from '../../record/store.ts';
import { type ChangeKey, WEIGHTS, weightedRow } from '../../schema/feed.ts';
import type { ChangeKind } from '../../schema/model.ts';
import { GLOBAL_ROW, minuteOf } from '../../schema/pending.ts';
import { ALL_HOSTS, hostKey } from '../../schema/tables.ts';
import { Batches } from '../batches.ts';
import type { Failures } from '../failures.ts';
import { changesOf, deleteEntry } from './entries.ts';
import { Grouper, QUIET } from './grouper.ts';
import { Weigher } from './weigher.ts';

/** The edits that were last grouped together for a site. More may belong with them, and some may have been removed. */
interface LastCrawl {
  readonly first: number;
  readonly last: number;
  /** The row that has all of their entries. */
  readonly row: string;
}

/** One run of making the feed's entries again, from a time on. */
class Regrouping {
  readonly #store: Store;
  readonly #failures: Failures;
  readonly #from: number;
  readonly #longest: number;
  readonly #writes: Batches;
  readonly #grouper: Grouper;
  readonly #weigher: Weigher;
  /** By group. */
  readonly #lastCrawls = new Map<string, LastCrawl>();
  /** The columns of the notes that this run has left for itself. */
  readonly #ownNotes = new Set<number>();

  constructor(store: Store, failures: Failures, from: number, longest: number) {
    this.#store = store;
    this.#failures = failures;
    this.#from = from;
    this.#longest = longest;
    this.#writes = new Batches(store.tables);
    this.#grouper = new Grouper(store, this.#writes, longest);
    this.#weigher = new Weigher(store, failures);
  }

  async run(): Promise<void> {
    const { changes, pending } = this.#store.tables;
    await this.#takeBack();
    const found = changes
      .columns(ALL_HOSTS, 'change', { to: [this.#from], reverse: true })
      .map(({ qualifier, value }) => ({ member: qualifier, kind: value.kind }));
    for await (const [{ member, kind }, page] of this.#weigher.all(found)) {
      this.#failures.signal?.throwIfAborted();
      const group = await this.#groupOf(member, kind);
      await this.#reopen(group, member[0] - QUIET);
      await this.#grouper.add(member, kind, group, page);
    }
    for (const group of this.#lastCrawls.keys()) await this.#reopen(group, this.#from);
    await this.#grouper.finish();
    for (const qualifier of this.#ownNotes)
      await this.#writes.add((batch) => batch.delete(pending, GLOBAL_ROW, { family: 'minute', qualifier }));
    await this.#writes.commit();
  }

  async #groupOf([, key, cause]: ChangeKey, kind: ChangeKind): Promise<string> {
    if (cause === 'outage') return `${kind} outage ${hostKey(key)}`;
    // A page's images may be replaced in the same crawl as its text changes, so they are grouped apart.
    return `${kind} ${cause === 'image' ? cause : ''} ${(await this.#store.sites.ownerOf(key))?.seed ?? hostKey(key)}`;
  }

  /** Deletes the entries that begin too late to stay, and notes or resumes those that may go on. */
  async #takeBack(): Promise<void> {
    const { tables } = this.#store;
    const from = this.#from;
    const range = { to: [from - QUIET - this.#longest], reverse: true } as const;
    for (const weight of WEIGHTS)
      for await (const column of tables.feed.columns(weightedRow(ALL_HOSTS, weight), 'entry', range)) {
        const { qualifier: name, value: entry } = column;
        this.#failures.signal?.throwIfAborted();
        if (name[0] >= from) await this.#writes.add((batch) => deleteEntry(batch, tables, name, entry));
        else if (entry.crawl) this.#noteCrawl(entry.group, entry.crawl, entry.hosts);
        else if (entry.lastTime >= from - QUIET) {
          const members: ChangeKey[] = [];
          for await (const chunk of changesOf(tables, name, entry))
            members.push(...chunk.filter(([time]) => time < from));
          await this.#grouper.resume(name, entry, members);
        }
      }
  }

  #noteCrawl(group: string, [first, last]: readonly [number, number], hosts: readonly string[]): void {
    const known = this.#lastCrawls.get(group);
    if (last < this.#from - QUIET || (known && known.first > first)) return;
    const [row = ALL_HOSTS, other] = new Set(known?.first === first ? [known.row, ...hosts] : hosts);
    this.#lastCrawls.set(group, { first, last, row: other ? ALL_HOSTS : row });
  }

  /** Takes the entries of a site's last crawl apart and groups its changes again, if it went on until `since`. */
  async #reopen(group: string, since: number): Promise<void> {
    const crawl = this.#lastCrawls.get(group);
    this.#lastCrawls.delete(group);
    if (!crawl || crawl.last < Math.min(since, this.#from)) return;
    const { tables } = this.#store;
    // If this run is cut off, the note makes the next one start before the entries that it has deleted.
    const note = minuteOf(crawl.first) - 1;
    this.#ownNotes.add(note);
    await this.#writes.add((batch) => batch.put(tables.pending, GLOBAL_ROW, { minute: [[note, '']] }));
    const members = new Map<string, ChangeKey>();
    const range = { from: [this.#from - 1], to: [crawl.first] } as const;
    for (const weight of WEIGHTS)
      for await (const column of tables.feed.columns(weightedRow(crawl.row, weight), 'entry', range)) {
        const { qualifier: name, value: entry } = column;
        if (entry.group !== group || entry.crawl?.[0] !== crawl.first) continue;
        for await (const chunk of changesOf(tables, name, entry))
          for (const member of chunk) if (member[0] < this.#from) members.set(member.join(' '), member);
        await this.#writes.add((batch) => deleteEntry(batch, tables, name, entry));
      }
    const inOrder = [...members.values()].sort((a, b) => a[0] - b[0] || (a[1] < b[1] ? 1 : -1));
    for await (const [member, page] of readAhead(tables.db, inOrder, (member) => this.#weigher.one(member)))
      await this.#grouper.add(member, 'changed', group, page);
  }
}

/** Makes the feed's entries again, from the earliest time at which a change was added or removed, and counts the notes. */
export async function regroup(store: Store, failures: Failures): Promise<number> {
  const { pending, feed } = store.tables;
  const notes = await pending.columns(GLOBAL_ROW, 'minute').toArray();
  if (!notes[0]) return 0;
  const longest = (await feed.value(ALL_HOSTS, 'longest', '')) ?? 0;
  await new Regrouping(store, failures, minuteOf(notes[0].qualifier), longest).run();
  const writes = new Batches(store.tables);
  for (const { qualifier, timestamp } of notes)
    await writes.add((batch) => batch.delete(pending, GLOBAL_ROW, { family: 'minute', qualifier, until: timestamp }));
  await writes.commit();
  return notes.length;
}
