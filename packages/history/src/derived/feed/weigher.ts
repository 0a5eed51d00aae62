import { readAhead } from '../../cluster.ts';
import { inGroups } from '../../groups.ts';
import { limits } from '../../limits.ts';
import { Locks } from '../../record/locks.ts';
import type { Store } from '../../record/store.ts';
import type { ChangeKey } from '../../schema/feed.ts';
import { type ChangeKind, type Version, withTime } from '../../schema/model.ts';
import type { Failures } from '../failures.ts';
import { imageDifference } from '../images/difference.ts';
import { Outlines } from './outlines.ts';
import { type EditedPage, editedPage } from './split.ts';
import { weighChange } from './weigh-change.ts';

export interface FoundChange {
  readonly member: ChangeKey;
  readonly kind: ChangeKind;
}

/** Each page's first change in the order of the rows, then each page's second, and so on. */
function inRowOrder(members: readonly ChangeKey[]): ChangeKey[] {
  const counts = new Map<string, number>();
  const turns = members.map((member) => {
    const turn = counts.get(member[1]) ?? 0;
    counts.set(member[1], turn + 1);
    return { member, turn };
  });
  return turns.sort((a, b) => a.turn - b.turn || (a.member[1] < b.member[1] ? -1 : 1)).map(({ member }) => member);
}

/** Gives the edits of changes of the kind `changed`, and weighs those that have no weight yet. */
export class Weigher {
  readonly #store: Store;
  readonly #failures: Failures;
  readonly #pages = new Locks();
  /** The changes that were weighed before they were asked for, and how many edits they have. */
  readonly #ahead = new Map<string, EditedPage>();
  #editsAhead = 0;

  constructor(store: Store, failures: Failures) {
    this.#store = store;
    this.#failures = failures;
  }

  async one(member: ChangeKey, outlines?: Outlines): Promise<EditedPage> {
    const [time, key, cause] = member;
    const weigh = () =>
      cause === 'image' ? imageDifference(this.#store.tables, key, time) : weighChange(this.#store, member, outlines);
    return editedPage(member, await this.#failures.attempt(key, 'compare the versions of', weigh));
  }

  /**
   * Takes all the changes from some time on, oldest first, and gives each back with its edits if it has any. Many are
   * weighed together in the order of their rows, since neighbours' bodies are compressed together.
   */
  async *all(changes: AsyncIterable<FoundChange>): AsyncGenerator<[FoundChange, EditedPage | undefined]> {
    for await (const group of inGroups(changes, limits.feedWeighedTogether)) yield* await this.#together(group);
  }

  async #together(changes: readonly FoundChange[]): Promise<[FoundChange, EditedPage | undefined][]> {
    const members = inRowOrder(changes.filter(({ kind }) => kind === 'changed').map(({ member }) => member));
    const weighed = readAhead(this.#store.tables.db, members, (member) => this.#next(member), limits.bodiesAtOnce);
    const pages = new Map<ChangeKey, EditedPage>();
    for await (const [member, page] of weighed) pages.set(member, page);
    return changes.map((change) => [change, pages.get(change.member)]);
  }

  /** The later changes of the same page are weighed at once, while its bodies and its last outline are at hand. */
  #next(member: ChangeKey): Promise<EditedPage> {
    const [time, key, cause] = member;
    if (cause !== 'version') return this.one(member);
    return this.#pages.run(key, async () => {
      const early = this.#ahead.get(`${time} ${key}`);
      if (early) {
        this.#ahead.delete(`${time} ${key}`);
        this.#editsAhead -= early.edits.length;
        return early;
      }
      const outlines = new Outlines(this.#store.tables, key);
      const page = await this.one(member, outlines);
      if (this.#editsAhead < limits.feedEditsAhead)
        await this.#failures.attempt(key, 'compare the versions of', () => this.#weighAfter(time, key, outlines));
      return page;
    });
  }

  async #weighAfter(time: number, key: string, outlines: Outlines): Promise<void> {
    for await (const later of this.#changesAfter(time, key, outlines)) {
      if (this.#editsAhead >= limits.feedEditsAhead) return;
      const page = await this.one([later, key, 'version'], outlines);
      this.#ahead.set(`${later} ${key}`, page);
      this.#editsAhead += page.edits.length;
    }
  }

  /** The times of a page's later changes. Each is given once the outlines of the next are on their way. */
  async *#changesAfter(time: number, key: string, outlines: Outlines): AsyncGenerator<number> {
    const { tables, sites } = this.#store;
    let before: Version | undefined;
    let waiting: number | undefined;
    for await (const version of tables.pages
      .versions(key, 'version', '', { since: time, reverse: true })
      .map(withTime)) {
      if (before && version.change === 'changed') {
        if (!(await tables.feed.value(key, 'difference', version.time)))
          for (const side of [before, version]) outlines.prefetch(side, await sites.rulesFor(key));
        if (waiting !== undefined) yield waiting;
        waiting = version.time;
      }
      before = version;
    }
    if (waiting !== undefined) yield waiting;
  }
}
