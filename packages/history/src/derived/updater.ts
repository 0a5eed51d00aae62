import { forEachPage, withLease } from '../cluster.ts';
import { limits } from '../limits.ts';
import { prune } from '../record/prune.ts';
import type { Store } from '../record/store.ts';
import { areasOf, type Site, type Under } from '../schema/site.ts';
import { ALL_HOSTS, hostKey } from '../schema/tables.ts';
import { Failures, type WorkOptions } from './failures.ts';
import { regroup } from './feed/regroup.ts';
import { updateImages } from './images/update.ts';
import { recountAll, recountHost } from './recount.ts';
import { isStale, rederive } from './rederive.ts';
import { addTrimmed, excessOf, NOTHING_TRIMMED, type Trimmed } from './retention.ts';
import { helpIndex, withdrawIndexTasks } from './search/builders.ts';
import { updateIndex } from './search/update.ts';

export interface UpdateOptions extends WorkOptions {
  /** With `false`, the search index is left for later, and only the rest is done. */
  readonly index?: boolean;
  /** The time from which the ages in sites' limits count. */
  readonly now?: number;
  /** Called when a site's limit on versions has removed changes in order to keep versions that are no change. */
  readonly onWarning?: (message: string) => void;
}

export interface ReindexOptions extends WorkOptions {
  readonly under?: Under;
}

/** A stored site or, without a seed, the pages in some areas that belong to no site. */
export type Retained = Pick<Site, 'areas' | 'retention'> & { readonly seed?: string };

export interface RetainOptions extends WorkOptions, Pick<UpdateOptions, 'now'> {
  /** Counts, and removes nothing. It works on a read-only database. */
  readonly dryRun?: boolean;
}

/** How limits hold back when nobody has just asked for them. */
interface Automatic {
  /** See `excessOf`. */
  readonly spares?: boolean;
  readonly isOwn?: (key: string) => Promise<boolean>;
}

/** No page has this row key, so its lock serves for work on the whole history. */
const WHOLE = '';

/**
 * Keeps derived data up to date. Only one of its calls runs at a time in all processes, and those that wait help it with
 * the search index. Recording may go on.
 */
export class Updater {
  readonly #store: Store;

  constructor(store: Store) {
    this.#store = store;
  }

  update({ index, now, onWarning, ...options }: UpdateOptions): Promise<void> {
    return this.#exclusively(options, async (store, failures) => {
      // The rules come first, since they decide which versions a limit on changes keeps.
      await this.#applyRules(failures);
      // A limit may remove the picture that a new one has to be compared with.
      await this.#updateImages(store, failures);
      for (const site of await store.sites.list()) {
        let spared = false;
        const isOwn = async (key: string): Promise<boolean> => {
          const own = site.sharesRetention || (await store.sites.ownerOf(key))?.seed === site.seed;
          spared ||= !own;
          return own;
        };
        const { displaced } = await this.#retain(site, failures, { now, spares: true, isOwn });
        if (spared)
          onWarning?.(
            `The limits of ${site.seed} have never applied to the pages that it shares with another site. To apply them from now on, run: webtable retention ${site.seed}`,
          );
        if (displaced > 0)
          onWarning?.(
            `The limit on versions of ${site.seed} removed ${displaced} of its changes, to keep versions that are no change. A limit on changes (--max-changes) keeps them.`,
          );
      }
      await this.#derive(store, failures, index);
    });
  }

  retain(site: Retained, options: RetainOptions): Promise<Trimmed> {
    if (options.dryRun) return Failures.during(options, (failures) => this.#retain(site, failures, options));
    return this.#exclusively(options, async (store, failures) => {
      await this.#applyRules(failures);
      await this.#updateImages(store, failures);
      const trimmed = await this.#retain(site, failures, options);
      if (trimmed.versions > 0) await this.#derive(store, failures);
      return trimmed;
    });
  }

  reindex({ under, ...options }: ReindexOptions): Promise<{ pages: number; versions: number }> {
    const { tables, locks } = this.#store;
    return this.#exclusively(options, async (store, failures) => {
      const done = { pages: 0, versions: 0 };
      const hosts = new Set(under === undefined ? await tables.hosts.keys().toArray() : []);
      const keys = tables.pages.keys({ ranges: areasOf(under), families: ['summary', 'version', 'visit'] });
      await forEachPage(tables.db, keys, async (key) => {
        const versions = await failures.attempt(key, 'reindex', () =>
          locks.run(key, () => this.#rederive(key, failures, true)),
        );
        hosts.add(hostKey(key));
        done.pages += Math.sign(versions ?? 0);
        done.versions += versions ?? 0;
      });
      await this.#recount(store, hosts, failures);
      // Every page is now pending, so nothing of the old index is needed, or trusted.
      if (under === undefined) {
        await withdrawIndexTasks(store.tables);
        await tables.search.deleteRows({ prefix: '' });
      }
      await this.#applyRules(failures);
      await this.#derive(store, failures);
      return done;
    });
  }

  /** Removes all visits and versions from a time on. `rescue` is called for each page before it loses any. */
  cutOff(since: number, options: WorkOptions, rescue: (key: string) => Promise<void>): Promise<void> {
    const { tables, locks } = this.#store;
    return this.#exclusively(options, async (store, failures) => {
      const hosts = new Set(await tables.hosts.keys({ families: ['visited'], since }).toArray());
      await forEachPage(tables.db, tables.pages.keys({ families: ['summary'], since }), (key) =>
        failures.attempt(key, 'move the visits of', async () => {
          await rescue(key);
          await locks.run(key, async () => {
            await prune(this.#store, key, { since, before: Infinity, signal: failures.signal });
            await this.#rederive(key, failures, false);
          });
        }),
      );
      await this.#recount(store, hosts, failures);
    });
  }

  #exclusively<T>(options: WorkOptions, work: (store: Store, failures: Failures) => Promise<T>): Promise<T> {
    const store = this.#store;
    const { signal } = options;
    return Failures.during(
      options,
      (failures) =>
        new Promise((resolve, reject) => {
          // The work before it may take minutes, so the signal also ends the wait.
          const giveUp = (): void => reject(signal?.reason);
          if (signal?.aborted) return giveUp();
          signal?.addEventListener('abort', giveUp);
          const begin = async (): Promise<T> => {
            signal?.removeEventListener('abort', giveUp);
            if (signal?.aborted) throw signal.reason;
            const meanwhile = (): Promise<boolean> => helpIndex(store, signal);
            return withLease(store.tables, signal, (tables) => work({ ...store, tables }, failures), meanwhile);
          };
          store.locks.run(WHOLE, begin).then(resolve, reject);
        }),
    );
  }

  async #derive(store: Store, failures: Failures, index = true): Promise<void> {
    await this.#updateImages(store, failures);
    const indexed = index ? await updateIndex(store, failures) : 0;
    this.#store.recent.clear();
    const grouped = await regroup(store, failures);
    // Every query asks whether anything is pending, and would have to step over the deleted notes.
    const { db, pending } = this.#store.tables;
    if (indexed + grouped >= limits.deletedNotes) await db.compact(pending.name);
  }

  async #updateImages(store: Store, failures: Failures): Promise<void> {
    const { db, images } = store.tables;
    if ((await updateImages(store, failures)) >= limits.deletedNotes) await db.compact(images.table.name);
  }

  async #rederive(key: string, failures: Failures, afresh: boolean): Promise<number> {
    const { sites } = this.#store;
    const sparesChanges = (await sites.ownersOf(key)).some(({ retention }) => retention?.maxChanges);
    return rederive(this.#store, key, { rules: await sites.rulesFor(key), afresh, sparesChanges, failures });
  }

  async #recount({ tables }: Store, hosts: Iterable<string>, failures: Failures): Promise<void> {
    for (const host of hosts)
      if (host !== ALL_HOSTS)
        await failures.attempt(`${host}/`, 'count the pages of', () => recountHost(tables, host, failures.signal));
    await recountAll(tables);
  }

  async #applyRules(failures: Failures): Promise<void> {
    const { tables, sites, locks } = this.#store;
    for await (const row of tables.pending.scan({ families: ['rules'], versions: 'all' })) {
      const notes = row.versions('rules', '');
      const unfinished: string[] = [];
      const keys = tables.pages.keys({ ranges: notes.flatMap(({ value }) => value), families: ['summary'] });
      await forEachPage(tables.db, keys, async (key) => {
        await failures.attempt(key, 'apply the rules to', () =>
          locks.run(key, async () => {
            if (await isStale(tables, key, await sites.rulesFor(key))) await this.#rederive(key, failures, false);
          }),
        );
        if (failures.isUnfinished(key)) unfinished.push(key);
      });
      const batch = tables.db.batch();
      batch.delete(tables.pending, row.key, { family: 'rules', qualifier: '', until: notes[0]?.timestamp });
      if (unfinished.length > 0)
        batch.put(tables.pending, row.key, { rules: { '': unfinished.map((key) => ({ from: key, to: key })) } });
      await batch.commit();
    }
  }

  async #retain(
    site: Retained,
    failures: Failures,
    { dryRun, now = Date.now() * 1000, spares = false, isOwn }: RetainOptions & Automatic,
  ): Promise<Trimmed> {
    const { tables, sites, locks } = this.#store;
    const { areas, retention } = site;
    let total = NOTHING_TRIMMED;
    if (!retention) return total;
    await forEachPage(tables.db, tables.pages.scan({ ranges: areas, families: ['summary'] }), async (row) => {
      const [key, versions] = [row.key, row.value('summary', '')?.versions ?? 0];
      failures.signal?.throwIfAborted();
      if (versions < 2 || failures.isUnfinished(key) || !(await sites.owns(site, key))) return;
      if (isOwn && !(await isOwn(key))) return;
      await failures.attempt(key, 'apply the limits to', () =>
        locks.run(key, async () => {
          const excess = await excessOf(tables, key, retention, { now, spares });
          if (excess.versions > 0 && !dryRun) await prune(this.#store, key, { ...excess, signal: failures.signal });
          total = addTrimmed(total, excess);
        }),
      );
    });
    return total;
  }
}
