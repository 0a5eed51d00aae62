import { regroup } from '../feed/regroup.ts';
import { limits } from '../limits.ts';
import { areasOf, type ListOptions, type Pages } from '../queries/pages.ts';
import { forEachPage } from '../read-ahead.ts';
import { prune } from '../recording/prune.ts';
import type { Turns } from '../recording/turns.ts';
import type { RecentTexts } from '../search/recent-texts.ts';
import { updateIndex } from '../search/update.ts';
import type { Site } from '../sites/site.ts';
import type { Sites } from '../sites/sites.ts';
import { ALL_HOSTS, hostKey, type Tables } from '../tables.ts';
import { Failures, type WorkOptions } from './failures.ts';
import { underLease } from './lease.ts';
import { recountAll, recountHost } from './recount.ts';
import { isStale, rederive } from './rederive.ts';
import { addTrimmed, excessOf, NOTHING_TRIMMED, type Trimmed } from './retention.ts';

export interface SettleOptions extends WorkOptions {
  /** With `false`, the search index is left for later, and only the rest is done. */
  readonly index?: boolean;
  /** The time from which the ages in sites' limits count. */
  readonly now?: number;
  /** Told of each site whose limit on versions has removed changes to keep versions that are none. */
  readonly onWarning?: (message: string) => void;
}

export interface ReindexOptions extends WorkOptions, Pick<ListOptions, 'under'> {}

/** A stored site or, without a seed, the pages in some areas that belong to no site. */
export type Retained = Pick<Site, 'areas' | 'retention'> & { readonly seed?: string };

export interface RetainOptions extends WorkOptions, Pick<SettleOptions, 'now'> {
  /** Counts, and removes nothing. It works on a read-only database. */
  readonly dryRun?: boolean;
}

/** The parts of a history that work on derived data needs. */
export interface Parts {
  readonly tables: Tables;
  readonly sites: Sites;
  readonly pages: Pages;
  readonly turns: Turns;
  readonly recent: RecentTexts;
}

/** No page has this row key, so its turn is free for work on the whole history. */
const WHOLE = '';

/** Keeps what is derived in step with the record. Its calls run one at a time, in all processes, and captures may be recorded meanwhile. */
export class Settler {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  settle({ index, now, onWarning, ...options }: SettleOptions): Promise<void> {
    return this.#inTurn(options, async (parts, failures) => {
      // The rules come first, since they decide which versions a limit on changes keeps.
      await this.#applyRules(failures);
      for (const site of await parts.sites.list()) {
        const { displaced } = await this.#retain(site, failures, { now, spares: true });
        if (displaced > 0)
          onWarning?.(
            `The limit on versions of ${site.seed} removed ${displaced} of its changes, to keep versions that are no change. A limit on changes (--max-changes) keeps them.`,
          );
      }
      await this.#derive(parts, failures, index);
    });
  }

  retain(site: Retained, options: RetainOptions): Promise<Trimmed> {
    if (options.dryRun) return Failures.during(options, (failures) => this.#retain(site, failures, options));
    return this.#inTurn(options, async (parts, failures) => {
      await this.#applyRules(failures);
      const trimmed = await this.#retain(site, failures, options);
      if (trimmed.versions > 0) await this.#derive(parts, failures);
      return trimmed;
    });
  }

  reindex({ under, ...options }: ReindexOptions): Promise<{ pages: number; versions: number }> {
    const { tables, turns } = this.#parts;
    return this.#inTurn(options, async (parts, failures) => {
      const done = { pages: 0, versions: 0 };
      const hosts = new Set(under === undefined ? await tables.hosts.keys().toArray() : []);
      const keys = tables.pages.keys({ ranges: areasOf(under), families: ['summary', 'version', 'visit'] });
      await forEachPage(tables.db, keys, async (key) => {
        const versions = await failures.attempt(key, 'reindex', () =>
          turns.take(key, () => this.#rederive(key, failures, true)),
        );
        hosts.add(hostKey(key));
        done.pages += Math.sign(versions ?? 0);
        done.versions += versions ?? 0;
      });
      await this.#recount(parts, hosts, failures);
      // Every page is now pending, so nothing of the old index is needed, or trusted.
      if (under === undefined) await tables.search.deleteRows({ prefix: '' });
      await this.#applyRules(failures);
      await this.#derive(parts, failures);
      return done;
    });
  }

  /** Removes every page's visits and versions from a time on, each page's once `rescue` has been done for it. */
  cutOff(since: number, options: WorkOptions, rescue: (key: string) => Promise<void>): Promise<void> {
    const { tables, turns } = this.#parts;
    return this.#inTurn(options, async (parts, failures) => {
      const hosts = new Set(await tables.hosts.keys({ families: ['visited'], since }).toArray());
      await forEachPage(tables.db, tables.pages.keys({ families: ['summary'], since }), (key) =>
        failures.attempt(key, 'move the visits of', async () => {
          await rescue(key);
          await turns.take(key, async () => {
            await prune(tables, key, { since, before: Infinity, signal: failures.signal });
            await this.#rederive(key, failures, false);
          });
        }),
      );
      await this.#recount(parts, hosts, failures);
    });
  }

  #inTurn<T>(options: WorkOptions, work: (parts: Parts, failures: Failures) => Promise<T>): Promise<T> {
    const parts = this.#parts;
    return Failures.during(options, (failures) =>
      parts.turns.take(WHOLE, () =>
        parts.tables.db.shared
          ? underLease(parts.tables, options.signal, (tables) => work({ ...parts, tables }, failures))
          : work(parts, failures),
      ),
    );
  }

  async #derive(parts: Parts, failures: Failures, index = true): Promise<void> {
    const indexed = index ? await updateIndex(parts, failures) : 0;
    this.#parts.recent.clear();
    const grouped = await regroup(parts, failures);
    // Every query asks whether anything is pending, and would have to step over the deleted notes.
    const { db, pending } = this.#parts.tables;
    if (indexed + grouped >= limits.deletedNotes) await db.compact(pending.name);
  }

  async #rederive(key: string, failures: Failures, afresh: boolean): Promise<number> {
    const { tables, sites, recent } = this.#parts;
    const sparesChanges = (await sites.ownersOf(key)).some(({ retention }) => retention?.maxChanges);
    return rederive(tables, key, { rules: await sites.rulesFor(key), afresh, sparesChanges, recent, failures });
  }

  async #recount({ tables }: Parts, hosts: Iterable<string>, failures: Failures): Promise<void> {
    for (const host of hosts)
      if (host !== ALL_HOSTS)
        await failures.attempt(`${host}/`, 'count the pages of', () => recountHost(tables, host, failures.signal));
    await recountAll(tables);
  }

  async #applyRules(failures: Failures): Promise<void> {
    const { tables, sites, pages, turns } = this.#parts;
    for await (const row of tables.pending.scan({ families: ['rules'], versions: 'all' })) {
      const notes = row.versions('rules', '');
      const owed: string[] = [];
      await forEachPage(tables.db, pages.visited(notes.flatMap(({ value }) => value)), async ({ key }) => {
        await failures.attempt(key, 'apply the rules to', () =>
          turns.take(key, async () => {
            if (await isStale(tables, key, await sites.rulesFor(key))) await this.#rederive(key, failures, false);
          }),
        );
        if (failures.isUnfinished(key)) owed.push(key);
      });
      const batch = tables.db.batch();
      batch.delete(tables.pending, row.key, { family: 'rules', qualifier: '', until: notes[0]?.timestamp });
      if (owed.length > 0)
        batch.put(tables.pending, row.key, { rules: { '': owed.map((key) => ({ from: key, to: key })) } });
      await batch.commit();
    }
  }

  async #retain(
    site: Retained,
    failures: Failures,
    { dryRun, now = Date.now() * 1000, spares = false }: RetainOptions & { spares?: boolean },
  ): Promise<Trimmed> {
    const { tables, sites, pages, turns } = this.#parts;
    const { areas, retention } = site;
    let total = NOTHING_TRIMMED;
    if (!retention) return total;
    await forEachPage(tables.db, pages.visited(areas), async ({ key, versions }) => {
      failures.signal?.throwIfAborted();
      if (versions < 2 || failures.isUnfinished(key) || !(await sites.owns(site, key))) return;
      await failures.attempt(key, 'apply the limits to', () =>
        turns.take(key, async () => {
          const excess = await excessOf(tables, key, retention, { now, spares });
          if (excess.versions > 0 && !dryRun) await prune(tables, key, { ...excess, signal: failures.signal });
          total = addTrimmed(total, excess);
        }),
      );
    });
    return total;
  }
}
