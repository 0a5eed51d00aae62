// The same change on several pages of a site is one entry in the feed, if one crawl found them all. The history does not
// know about crawls, so it assumes that one has ended after an hour without a change, or when its first page is revisited.
import { limits } from '../../limits.ts';
import type { Store } from '../../record/store.ts';
import type { ChangeKey, EntryName, StoredEntry } from '../../schema/feed.ts';
import type { ChangeKind } from '../../schema/model.ts';
import { inAreas } from '../../schema/site.ts';
import { ALL_HOSTS, changesRowFor, hostKey, rangesOfHost } from '../../schema/tables.ts';
import type { Batches } from '../batches.ts';
import { deleteEntry, putEntry } from './entries.ts';

export const QUIET = 3600 * 1e6;

interface Open {
  readonly kind: ChangeKind;
  readonly group: string;
  readonly members: ChangeKey[];
  /** The stored entry that this one continues. */
  readonly replaces?: readonly [EntryName, StoredEntry];
  /** When the first page was next visited. */
  endsAt?: number;
}

/** Takes changes, oldest first, and writes the entries that they make. */
export class Grouper {
  readonly #store: Store;
  readonly #writes: Batches;
  /** By group, from the one that has waited longest for a change. */
  readonly #open = new Map<string, Open>();
  #held = 0;
  #longest: number;

  constructor(store: Store, writes: Batches, longest: number) {
    this.#store = store;
    this.#writes = writes;
    this.#longest = longest;
  }

  /** Reopens a stored entry with those of its changes that remain. */
  async resume(name: EntryName, entry: StoredEntry, members: ChangeKey[]): Promise<void> {
    const earlier = this.#open.get(entry.group);
    if (earlier) await this.#close(earlier);
    this.#open.set(entry.group, { kind: entry.kind, group: entry.group, members, replaces: [name, entry] });
    this.#held += members.length;
    await this.#makeRoom();
  }

  async add(member: ChangeKey, kind: ChangeKind, group: string): Promise<void> {
    for (const waiting of this.#open.values()) {
      if (member[0] - (waiting.members.at(-1) as ChangeKey)[0] <= QUIET) break;
      await this.#close(waiting);
    }
    let open = this.#open.get(group);
    if (open && !(await this.#reaches(open, member[0]))) {
      await this.#close(open);
      open = undefined;
    }
    open ??= { kind, group, members: [] };
    open.members.push(member);
    this.#held++;
    this.#open.delete(group);
    this.#open.set(group, open);
    await this.#makeRoom();
  }

  async finish(): Promise<void> {
    for (const open of this.#open.values()) await this.#close(open);
  }

  async #makeRoom(): Promise<void> {
    if (this.#open.size <= limits.feedOpenEntries && this.#held < limits.feedOpenChanges) return;
    for (const open of this.#open.values()) {
      await this.#close(open);
      if (this.#open.size <= limits.feedOpenEntries / 2 && this.#held < limits.feedOpenChanges / 2) break;
    }
  }

  async #reaches(open: Open, time: number): Promise<boolean> {
    if (time - (open.members.at(-1) as ChangeKey)[0] > QUIET) return false;
    if (open.endsAt === undefined) {
      const [start, key] = open.members[0] as ChangeKey;
      const visits = this.#store.tables.pages.versions(key, 'visit', '', { since: start + 1, reverse: true, limit: 1 });
      open.endsAt = (await visits.toArray())[0]?.timestamp ?? Infinity;
    }
    return time < open.endsAt;
  }

  async #isFirst([time, key]: ChangeKey): Promise<boolean> {
    const { tables, sites } = this.#store;
    const areas = (await sites.ownerOf(key))?.areas ?? rangesOfHost(hostKey(key));
    const filter = { qualifier: (change: unknown) => inAreas(areas, (change as ChangeKey)[1]) };
    const earlier = tables.changes.columns(changesRowFor(areas), 'change', { from: [time - 1], filter, limit: 1 });
    return (await earlier.toArray()).length === 0;
  }

  async #close({ kind, group, members, replaces }: Open): Promise<void> {
    const { tables } = this.#store;
    const [first, last] = [members[0], members.at(-1)] as [ChangeKey, ChangeKey];
    this.#open.delete(group);
    this.#held -= members.length;
    const firstCrawl = (kind === 'new' && (await this.#isFirst(first))) || undefined;
    await this.#writes.add((batch) => {
      if (replaces) deleteEntry(batch, tables, ...replaces);
      putEntry(batch, tables, { kind, group, firstCrawl }, members);
      if (last[0] - first[0] <= this.#longest) return;
      this.#longest = last[0] - first[0];
      batch.put(tables.feed, ALL_HOSTS, { longest: { '': this.#longest } });
    });
  }
}
