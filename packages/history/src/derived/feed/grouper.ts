// The same change on several pages of a site is one entry in the feed, if one crawl found them all. The history does not
// know about crawls, so it assumes that one has ended after an hour without a change, or when its first page is revisited.
// The edits of one crawl are held together, and `splitByEdit` makes their entries when it ends.
import { limits } from '../../limits.ts';
import type { Store } from '../../record/store.ts';
import type { ChangeKey, EntryName, StoredEntry } from '../../schema/feed.ts';
import type { ChangeKind } from '../../schema/model.ts';
import { inAreas } from '../../schema/site.ts';
import { ALL_HOSTS, changesRowFor, hostKey, rangesOfHost } from '../../schema/tables.ts';
import type { Batches } from '../batches.ts';
import { deleteEntry, nameOf, putEntry } from './entries.ts';
import { type EditedPage, splitByEdit } from './split.ts';

export const QUIET = 3600 * 1e6;

interface Open {
  readonly kind: ChangeKind;
  readonly group: string;
  readonly members: ChangeKey[];
  /** For the kind `changed`: its members with their edits, by row key. */
  readonly pages?: Map<string, EditedPage>;
  /** The stored entry that this one continues. */
  readonly replaces?: readonly [EntryName, StoredEntry];
  /** When the first page was next visited. */
  endsAt?: number;
}

const timeOf = (member: ChangeKey | undefined): number => (member as ChangeKey)[0];

/**
 * How many of a site's changes came before the crawl that has found another at `time`. That crawl may have begun with pages
 * which the one before found unchanged, so a much longer pause among them is taken to be the one between the two.
 */
function endOfCrawl(members: readonly ChangeKey[], time: number): number {
  let [end, longest] = [members.length, 2 * (time - timeOf(members.at(-1)))];
  for (let index = members.length - 1; index > 0; index--) {
    const pause = timeOf(members[index]) - timeOf(members[index - 1]);
    if (pause > longest) [end, longest] = [index, pause];
  }
  return end;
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

  /** A change of the kind `changed` comes with its edits. */
  async add(member: ChangeKey, kind: ChangeKind, group: string, page?: EditedPage): Promise<void> {
    const [time, key] = member;
    for (const waiting of this.#open.values()) {
      if (time - timeOf(waiting.members.at(-1)) <= QUIET) break;
      await this.#close(waiting);
    }
    let open = this.#open.get(group);
    while (open && (open.pages?.has(key) || !(await this.#reaches(open, time)))) {
      await this.#close(open, open.pages && endOfCrawl(open.members, time));
      open = this.#open.get(group);
    }
    open ??= { kind, group, members: [], pages: page && new Map() };
    open.members.push(member);
    if (page) open.pages?.set(key, page);
    this.#held += page?.edits.length ?? 1;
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
    if (time - timeOf(open.members.at(-1)) > QUIET) return false;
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

  /** Writes the entries of the first `count` members. The rest stay open. */
  async #close(open: Open, count = open.members.length): Promise<void> {
    const { tables } = this.#store;
    const { kind, group, members, pages, replaces } = open;
    const ended = members.splice(0, count);
    const [first, last] = [ended[0], ended.at(-1)] as [ChangeKey, ChangeKey];
    open.endsAt = undefined;
    if (members.length === 0) this.#open.delete(group);
    if (last[0] - first[0] > this.#longest) {
      this.#longest = last[0] - first[0];
      await this.#writes.add((batch) => batch.put(tables.feed, ALL_HOSTS, { longest: { '': this.#longest } }));
    }
    if (pages) return this.#putEdits(group, pages, ended);
    this.#held -= count;
    const firstCrawl = (kind === 'new' && (await this.#isFirst(first))) || undefined;
    await this.#writes.add((batch) => {
      if (replaces) deleteEntry(batch, tables, ...replaces);
      putEntry(batch, tables, nameOf(first), { kind, group, firstCrawl }, ended);
    });
  }

  async #putEdits(group: string, pages: Map<string, EditedPage>, ended: readonly ChangeKey[]): Promise<void> {
    const edited = ended.map(([, key]) => pages.get(key) as EditedPage);
    for (const { member, edits } of edited) {
      pages.delete(member[1]);
      this.#held -= edits.length;
    }
    const crawl = [timeOf(ended[0]), timeOf(ended.at(-1))] as const;
    for (const { members, leads, ...about } of splitByEdit(edited)) {
      const name = nameOf(members[0] as ChangeKey, leads ? '' : ` ${about.weight} ${about.reason} ${about.edits}`);
      await this.#writes.add((batch) =>
        putEntry(batch, this.#store.tables, name, { kind: 'changed', group, crawl, ...about }, members),
      );
    }
  }
}
