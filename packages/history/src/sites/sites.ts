import { analyserName, type Rules } from '@webtable/content';
import { candidates, invalid, notFound } from '@webtable/content/input';
import type { Batch } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import { isRemote } from '../cluster.ts';
import { limits } from '../limits.ts';
import type { Erasure } from '../schema/erasures.ts';
import { type Area, areasOfHost, type HostRules, inArea, type Site, sameRetention, widthOf } from '../schema/site.ts';
import { ALL_HOSTS, type Tables } from '../schema/tables.ts';
import { AreaIndex } from './area-index.ts';
import { overlapNotes } from './overlaps.ts';
import { checkRules, hasRules, uniteRules } from './rules.ts';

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

interface Index {
  readonly sites: AreaIndex<Site>;
  readonly hosts: AreaIndex<HostRules>;
  readonly erasures: AreaIndex<Erasure>;
  /** The rules of pages that come under several sets, by their sites and then by their hosts' names. */
  readonly united: WeakMap<readonly Site[], Map<string, Rules>>;
}

const NO_SITES: readonly Site[] = [];

/** The stored sites, the rules for whole hosts, and what is kept out. */
export class Sites {
  readonly #tables: Tables;
  #index: { readonly edits: string; readonly loaded: Promise<Index> } | undefined;
  /** The edit counter is not read again until then. A cluster saves a round trip, and a directory has one writer. */
  #trustedUntilMs = 0;
  #editedMs = 0;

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
    const checked = new Set<string>();
    const batch = db.batch();
    for (const site of sites) {
      checkRetention(site);
      const old = await this.get(site.seed);
      const name = JSON.stringify(site.rules);
      if (!checked.has(name)) checkRules(site.rules, old?.rules);
      checked.add(name);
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

  /** The rules for every page of a host, as `URL.host` spells it. */
  async hostRules(host: string): Promise<Rules> {
    return (await (await this.#tables.hostRules.find())?.value(host, 'host', ''))?.rules ?? NO_RULES;
  }

  /** The hosts that have rules of their own. */
  async listHostRules(): Promise<HostRules[]> {
    const rows = (await this.#tables.hostRules.find())?.scan();
    return (await rows?.map((row) => row.value('host', '') as HostRules).toArray()) ?? [];
  }

  /**
   * Replaces the rules for every page of a host, whichever site it belongs to, if any. The next `updateDerived` applies
   * them to past versions. Parameters of links are a matter for each site's crawl, so they are refused here.
   */
  async saveHostRules(host: string, rules: Rules): Promise<void> {
    const { db, pending, hostRules } = this.#tables;
    if (rules.dropParams?.length || rules.keepParams?.length)
      throw invalid('Parameters to drop or keep are set for a site, and not for a whole host. Name the seed.');
    checkRules(rules, await this.hostRules(host));
    const batch = db.batch().put(pending, host, { rules: { '': areasOfHost(host) } });
    if (hasRules(rules)) batch.put(hostRules.table, host, { host: { '': { host, rules } } });
    else batch.delete(hostRules.table, host);
    await this.#commitEdit(batch);
  }

  /** Whether a row has been erased, so that nothing more is recorded of it. */
  async isErased(key: string): Promise<boolean> {
    return (await this.#current()).erasures.find(key).length > 0;
  }

  /** @internal */
  async listErasures(): Promise<Erasure[]> {
    const rows = (await this.#tables.erasures.find())?.scan();
    return (await rows?.map((row) => row.value('erasure', '') as Erasure).toArray()) ?? [];
  }

  /** @internal */
  saveErasure(erasure: Erasure): Promise<void> {
    const { db, erasures } = this.#tables;
    return this.#commitEdit(db.batch().put(erasures.table, erasure.target, { erasure: { '': erasure } }));
  }

  /** @internal */
  removeErasure(target: string): Promise<void> {
    const { db, erasures } = this.#tables;
    return this.#commitEdit(db.batch().delete(erasures.table, target));
  }

  /** The sites with the narrowest area that holds the row. The rules and limits of each of them apply to it. */
  async ownersOf<Settings>(key: string): Promise<readonly Site<Settings>[]> {
    return (await this.#current()).sites.find(key) as readonly Site<Settings>[];
  }

  /** Every site with an area that holds the row, from the narrowest. */
  async covering<Settings>(key: string): Promise<readonly Site<Settings>[]> {
    return (await this.#current()).sites.all(key) as readonly Site<Settings>[];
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

  /** All the rules that a row comes under: those of its sites, and those of its host. */
  async rulesFor(key: string): Promise<Rules> {
    const { sites, hosts, united } = await this.#current();
    const [owners, ofHosts] = [sites.find(key), hosts.all(key)];
    if (owners.length + ofHosts.length < 2) return (owners[0] ?? ofHosts[0])?.rules ?? NO_RULES;
    const shared = owners.length > 0 ? owners : NO_SITES;
    const byHosts = united.get(shared) ?? new Map<string, Rules>();
    const name = ofHosts.map(({ host }) => host).join(' ');
    const rules = byHosts.get(name) ?? uniteRules([...owners, ...ofHosts].map((each) => each.rules));
    united.set(shared, byHosts.set(name, rules));
    return rules;
  }

  /** Sentences that say where these sites' rules and limits do not apply, or are not the only ones that do. */
  async overlaps(sites: readonly Site[]): Promise<string[]> {
    return overlapNotes(sites, await this.list());
  }

  /** @internal Has the next call look for edits, however lately the sites were read. */
  refresh(): void {
    [this.#trustedUntilMs, this.#editedMs] = [0, performance.now()];
  }

  async #commitEdit(batch: Batch): Promise<void> {
    await batch.increment(this.#tables.hosts, ALL_HOSTS, 'count', EDITS).commit();
    this.refresh();
  }

  async #current(): Promise<Index> {
    const askedMs = performance.now();
    if (this.#index && askedMs < this.#trustedUntilMs) return this.#index.loaded;
    const count = await this.#tables.hosts.value(ALL_HOSTS, 'count', EDITS);
    const edits = `${count} ${this.#tables.db.timesReplaced()}`;
    const { db } = this.#tables;
    if (askedMs > this.#editedMs && (isRemote(db) || !db.readOnly))
      this.#trustedUntilMs = askedMs + limits.sitesTrustedMs;
    if (!this.#index || this.#index.edits !== edits) {
      const loaded = this.#load();
      this.#index = { edits, loaded };
      loaded.catch(() => {
        this.#index = undefined;
      });
    }
    return this.#index.loaded;
  }

  async #load(): Promise<Index> {
    const index: Index = {
      sites: new AreaIndex(),
      hosts: new AreaIndex(),
      erasures: new AreaIndex(),
      united: new WeakMap(),
    };
    for (const site of await this.list()) for (const area of site.areas) index.sites.add(area, site);
    for (const each of await this.listHostRules())
      for (const area of areasOfHost(each.host)) index.hosts.add(area, each);
    for (const each of await this.listErasures()) for (const area of each.areas) index.erasures.add(area, each);
    return index;
  }
}
