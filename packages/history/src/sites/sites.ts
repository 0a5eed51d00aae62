import { analyserName, checkSelector, type Rules } from '@webtable/content';
import { candidates, invalid, notFound } from '@webtable/content/input';
import type { Batch } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import { isRemote } from '../cluster.ts';
import { limits } from '../limits.ts';
import { type Area, inArea, type Site, sameRetention, widthOf } from '../schema/site.ts';
import { ALL_HOSTS, type Tables } from '../schema/tables.ts';
import { AreaIndex } from './area-index.ts';
import { overlapNotes } from './overlaps.ts';

const NO_RULES: Rules = {};
/** A counter that tells every opener when its index is out of date. */
const EDITS = 'site edits';

function checkRetention({ retention = {} }: Site): void {
  for (const [name, value] of Object.entries(retention))
    if (value !== undefined && !(Number.isSafeInteger(value) && value > 0))
      throw invalid(`The retention's ${name} must be a whole number of at least 1, not ${value}.`);
}

/** The areas whose pages may come under different rules when a site is saved again. */
function affectedAreas(old: Site | undefined, site: Site): Area[] {
  const areas = [...(old?.areas ?? []), ...site.areas];
  if (!old || analyserName(old.rules) !== analyserName(site.rules)) return areas;
  const names = areas.map((area) => JSON.stringify(area));
  const [before, after] = [new Set(names.slice(0, old.areas.length)), new Set(names.slice(old.areas.length))];
  return areas.filter((_, index) => before.has(names[index] as string) !== after.has(names[index] as string));
}

/** Every rule of each site. */
function unitedRules(sites: readonly Site[]): Rules {
  const lists = ['ignore', 'only', 'dropParams', 'keepParams'] as const;
  return Object.fromEntries(lists.map((list) => [list, [...new Set(sites.flatMap(({ rules }) => rules[list] ?? []))]]));
}

/** The stored sites. */
export class Sites {
  readonly #tables: Tables;
  #index: { readonly edits: string; readonly areas: Promise<AreaIndex<Site>> } | undefined;
  /** The edit counter is not read again until then. A cluster saves a round trip, and a directory has one writer. */
  #trustedUntilMs = 0;
  #editedMs = 0;
  readonly #unitedRules = new WeakMap<readonly Site[], Rules>();

  /** @internal */
  constructor(tables: Tables) {
    this.#tables = tables;
  }

  /** In row order. */
  async list<Settings>(): Promise<Site<Settings>[]> {
    return this.#tables.sites
      .scan()
      .map((row) => row.value('site', '') as Site<Settings>)
      .toArray();
  }

  async get<Settings>(seed: string): Promise<Site<Settings> | undefined> {
    return (await this.#tables.sites.value(rowKey(seed), 'site', '')) as Site<Settings> | undefined;
  }

  /** The site whose seed a person means. Throws `NOT_FOUND` unless just one fits. */
  async resolve<Settings>(typed: string): Promise<Site<Settings>> {
    for (const urls of candidates(typed)) {
      const found = (await Promise.all(urls.map((url) => this.get<Settings>(url)))).filter(
        (site) => site !== undefined,
      );
      if (found.length > 1)
        throw notFound(`${typed} could be ${found.map(({ seed }) => seed).join(' or ')}; name one.`);
      if (found[0]) return found[0];
    }
    throw notFound(`No stored site has the seed ${typed}.`);
  }

  /** Stores each in place of any with the same seed. The next `updateDerived` applies new rules to past versions. */
  async save(sites: readonly Site[]): Promise<void> {
    const { db, pages, pending, sites: table } = this.#tables;
    const selectors = new Set(sites.flatMap(({ rules: { ignore = [], only = [] } }) => [...ignore, ...only]));
    for (const selector of selectors) checkSelector(selector);
    const batch = db.batch();
    for (const site of sites) {
      checkRetention(site);
      const old = await this.get(site.seed);
      const relimited = !sameRetention(old?.retention, site.retention);
      const sharesRetention = relimited || site.sharesRetention || old?.sharesRetention;
      batch.put(table, rowKey(site.seed), { site: { '': { ...site, sharesRetention } } });
      const ranges = affectedAreas(old, site);
      if (ranges.length > 0 && (await pages.keys({ ranges, families: ['summary'], limit: 1 }).toArray()).length > 0)
        batch.put(pending, rowKey(site.seed), { rules: { '': ranges } });
    }
    await this.#commitEdit(batch);
  }

  /** Its pages stay. */
  async remove(seed: string): Promise<void> {
    const { db, pending, sites } = this.#tables;
    const batch = db.batch().put(pending, rowKey(seed), { rules: { '': (await this.get(seed))?.areas ?? [] } });
    await this.#commitEdit(batch.delete(sites, rowKey(seed)));
  }

  /** The sites with the narrowest area that holds the row. The rules and limits of each of them apply to it. */
  async ownersOf<Settings>(key: string): Promise<readonly Site<Settings>[]> {
    return (await this.#areas()).find(key) as readonly Site<Settings>[];
  }

  /** Every site with an area that holds the row, from the narrowest. */
  async covering<Settings>(key: string): Promise<readonly Site<Settings>[]> {
    return (await this.#areas()).all(key) as readonly Site<Settings>[];
  }

  /** Of a row's owners, the one whose seed has most in common with it. */
  async ownerOf<Settings>(key: string): Promise<Site<Settings> | undefined> {
    const sites = await this.ownersOf<Settings>(key);
    return sites.length > 1 ? (sites.findLast(({ seed }) => key.startsWith(rowKey(seed))) ?? sites[0]) : sites[0];
  }

  /** Whether a site is among a row's owners, or would be once it is saved. Without a seed, it owns only unowned rows. */
  async owns({ seed, areas }: Pick<Site, 'areas'> & { readonly seed?: string }, key: string): Promise<boolean> {
    const [owner] = await this.ownersOf(key);
    const width = (all: readonly Area[]): number => Math.min(...all.filter((area) => inArea(area, key)).map(widthOf));
    return !owner || (seed !== undefined && width(areas) <= width(owner.areas));
  }

  async rulesFor(key: string): Promise<Rules> {
    const owners = await this.ownersOf(key);
    if (owners.length < 2) return owners[0]?.rules ?? NO_RULES;
    const rules = this.#unitedRules.get(owners) ?? unitedRules(owners);
    this.#unitedRules.set(owners, rules);
    return rules;
  }

  /** Sentences that say where these sites' rules and limits do not apply, or are not the only ones that do. */
  async overlaps(sites: readonly Site[]): Promise<string[]> {
    return overlapNotes(sites, await this.list());
  }

  async #commitEdit(batch: Batch): Promise<void> {
    await batch.increment(this.#tables.hosts, ALL_HOSTS, 'count', EDITS).commit();
    [this.#trustedUntilMs, this.#editedMs] = [0, performance.now()];
  }

  async #areas(): Promise<AreaIndex<Site>> {
    const askedMs = performance.now();
    if (this.#index && askedMs < this.#trustedUntilMs) return this.#index.areas;
    const count = await this.#tables.hosts.value(ALL_HOSTS, 'count', EDITS);
    const edits = `${count} ${this.#tables.db.timesReplaced()}`;
    const { db } = this.#tables;
    if (askedMs > this.#editedMs && (isRemote(db) || !db.readOnly))
      this.#trustedUntilMs = askedMs + limits.sitesTrustedMs;
    if (!this.#index || this.#index.edits !== edits) {
      const areas = this.list().then((sites) => {
        const index = new AreaIndex<Site>();
        for (const site of sites) for (const area of site.areas) index.add(area, site);
        return index;
      });
      this.#index = { edits, areas };
      areas.catch(() => {
        this.#index = undefined;
      });
    }
    return this.#index.areas;
  }
}
