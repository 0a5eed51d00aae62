import { setTimeout as sleep } from 'node:timers/promises';
import { candidates, invalid, notFound, quote } from '@webtable/content/input';
import { pageKey, urlOf } from '@webtable/engine/web';
import { forEachPage, hasOtherWriters } from '../cluster.ts';
import { Batches } from '../derived/batches.ts';
import { Failures, type WorkOptions } from '../derived/failures.ts';
import type { Updater } from '../derived/updater.ts';
import { limits } from '../limits.ts';
import type { Store } from '../record/store.ts';
import type { Erasure } from '../schema/erasures.ts';
import { eraseFromRevisits } from '../schema/revisits.ts';
import { type Area, areasOfHost, inAreas, startOf } from '../schema/site.ts';
import { hostKey, rangesOfHost } from '../schema/tables.ts';
import { eraseFromAlerts, eraseSeedsFromAlerts } from './alerts.ts';
import { removePage } from './remove-page.ts';
import { areasLike, isSame, type Target, targetOf } from './target.ts';

/** What there is to erase. */
export interface ErasurePlan extends Target {
  readonly pages: number;
  readonly versions: number;
  /** The first few of those pages. */
  readonly urls: readonly string[];
  /** The seeds of the stored sites that lie there. */
  readonly seeds: readonly string[];
  /** For a page, the first few stored URLs that differ from it only in `www.`, a last slash or a query. They are not erased. */
  readonly similar: readonly string[];
}

/** What damage may leave of a page that has no summary. Its `anchor` cells are what other pages wrote. */
const OWN_CELLS = [{ family: 'contents' }, { family: 'visit' }, { family: 'version' }, { family: 'outlinks' }] as const;

const wildcard = (typed: string): Error =>
  invalid(
    `${quote(typed)} has a *, and erasing takes no patterns. Name one URL, or a domain, which includes its subdomains.`,
  );

/**
 * Pages and domains that are removed for good, and kept out. To clear the crawler's tables and the files on disk too, call
 * the crawler's `erase`.
 */
export class Erasures {
  readonly #store: Store;
  readonly #updater: Updater;

  /** @internal */
  constructor(store: Store, updater: Updater) {
    this.#store = store;
    this.#updater = updater;
  }

  list(): Promise<Erasure[]> {
    return this.#store.sites.listErasures();
  }

  /** Reads a URL or a domain as a person types it, and counts what is stored of it. It changes nothing. */
  async plan(typed: string): Promise<ErasurePlan> {
    const { tables, sites } = this.#store;
    if (typed.trim().startsWith('*')) throw wildcard(typed);
    const target = await targetOf(tables, typed);
    if (await this.#isTopLevel(target))
      throw invalid(
        `${quote(typed)} would erase every domain that ends in it. Name one domain in full, such as example.org.`,
      );
    const found = { pages: 0, versions: 0, urls: [] as string[] };
    for await (const row of tables.pages.scan({ ranges: target.areas, families: ['summary'] })) {
      if (found.pages++ < limits.namedPages) found.urls.push(urlOf(row.key));
      found.versions += row.value('summary', '')?.versions ?? 0;
    }
    if (found.pages === 0 && target.target.includes('*')) throw wildcard(typed);
    const seeds = (await sites.list()).map(({ seed }) => seed).filter((seed) => inAreas(target.areas, pageKey(seed)));
    const similar: string[] = [];
    if (target.kind === 'page')
      for await (const key of tables.pages.keys({ ranges: areasLike(target.target), families: ['summary'] }))
        if (!inAreas(target.areas, key) && similar.push(urlOf(key)) >= limits.namedPages) break;
    return { ...target, ...found, seeds, similar };
  }

  /** Whether it is a name such as `org`. A stored host such as `localhost` is not, nor is one whose erasing has begun. */
  async #isTopLevel({ target, kind }: Target): Promise<boolean> {
    if (kind !== 'domain' || /[.:]/.test(target.replace(/\.$/, ''))) return false;
    const { tables, sites } = this.#store;
    const own = await tables.pages
      .keys({ ranges: rangesOfHost(hostKey(pageKey(`https://${target}/`))), families: ['visit'], limit: 1 })
      .toArray();
    const isSeed = (await sites.list()).some(({ seed }) => new URL(seed).hostname === target);
    return own.length === 0 && !isSeed && !(await this.list()).some((each) => each.target === target);
  }

  /** From now on, nothing is recorded there. What is stored stays until `remove`. */
  async keepOut({ target, kind, areas }: Target): Promise<void> {
    const { sites, tables } = this.#store;
    const old = (await this.list()).find((each) => isSame(each, { areas }));
    if (old) return;
    await sites.saveErasure({ target, kind, areas, erasedAt: tables.db.clockTime() });
    // Other writers look for it only now and then.
    if (hasOtherWriters(tables.db)) await sleep(limits.sitesTrustedMs);
  }

  /**
   * Removes the pages from all of the history's tables. Links to them from other pages stay. If some cannot be removed, it
   * throws after the rest have been. `onFailure` hears of other pages that fail while derived data is brought up to date.
   */
  async remove({ kind, areas }: Target, options: WorkOptions = {}): Promise<void> {
    const store = this.#store;
    const { tables, sites } = store;
    const { signal } = options;
    const stored = (limit?: number) => tables.pages.keys({ ranges: areas, families: ['summary'], limit });
    if (kind === 'domain')
      for (const { host } of await sites.listHostRules())
        if (areasOfHost(host).every((area) => inAreas(areas, startOf(area)))) await sites.saveHostRules(host, {});
    // A capture that was being recorded when the page was shut out may be stored after the first round.
    do {
      await Failures.during({ signal }, async (failures) => {
        await forEachPage(tables.db, stored(), async (key) => {
          await failures.attempt(key, 'erase', () => removePage(store, key, signal));
        });
        await eraseFromAlerts(tables, areas);
        await eraseFromRevisits(tables.db, (url) => inAreas(areas, pageKey(url)));
        await this.#updater.update({ ...options, now: -Infinity });
      });
    } while ((await stored(1).toArray()).length > 0);
    if (kind === 'domain') await eraseSeedsFromAlerts(tables, areas);
    await this.#sweep(areas);
  }

  /** Lets it be crawled and imported again. */
  undo({ target }: Erasure): Promise<void> {
    return this.#store.sites.removeErasure(target);
  }

  /** The one that a person means. Throws `NOT_FOUND` unless just that page or domain was erased. */
  async find(typed: string): Promise<Erasure> {
    const [all, target] = [await this.list(), await targetOf(this.#store.tables, typed)];
    const meant = target.kind === 'page' ? candidates(typed).flat().map(pageKey) : [];
    const found =
      all.find((each) => isSame(each, target)) ??
      all.find(({ kind, areas }) => kind === 'page' && meant.some((key) => inAreas(areas, key)));
    if (found) return found;
    const wider = all.find(({ areas }) => target.areas.every((area) => inAreas(areas, startOf(area))));
    throw notFound(
      wider
        ? `${typed} is kept out as part of ${wider.target}, so undo that.`
        : `${typed} has not been erased. "webtable erase --list" shows what has.`,
    );
  }

  /** Deletes the rows that no version accounts for: checks of links, counters at zero, and whatever damage has left. */
  async #sweep(areas: readonly Area[]): Promise<void> {
    const { tables } = this.#store;
    const { pages, feed, fields, images, drawings, linkChecks, hosts, activity } = tables;
    const writes = new Batches(tables);
    for await (const key of pages.keys({ ranges: areas, families: OWN_CELLS.map(({ family }) => family) }))
      await writes.add((batch) => batch.mutate(pages, key, { delete: OWN_CELLS }));
    // A host's row of the feed may lie among its pages' rows.
    for await (const key of feed.keys({ ranges: areas, families: ['difference'] }))
      await writes.add((batch) => batch.delete(feed, key, { family: 'difference' }));
    for (const { table } of [fields, images, drawings, linkChecks])
      for (const area of areas) await table.deleteRows(area);
    await writes.commit();
    const names = new Set(areas.map((area) => hostKey(startOf(area))));
    const ranges = [...names].map((name) => (name.endsWith('.') ? { prefix: name } : { from: name, to: name }));
    for await (const host of hosts.keys({ ranges })) {
      const left = await pages.keys({ ranges: rangesOfHost(host), families: ['summary'], limit: 1 }).toArray();
      if (left.length === 0) await writes.add((batch) => batch.delete(hosts, host).delete(activity, host));
    }
    await writes.commit();
  }
}
