// An alert follows its pages where they redirect to. So a page is also known by each URL that leads to it.
import { pageKey } from '@webtable/engine/web';
import type { Store } from '../record/store.ts';
import type { Site } from '../schema/site.ts';
import { limits } from './limits.ts';

const rootOf = (key: string): string => key.slice(0, key.indexOf('/') + 1);

/** For a row key, the keys that redirect to it. */
class Sources {
  readonly ofPage = new Map<string, Set<string>>();
  /** A folder that has moved is taken to have moved with all that is in it, and so is a host. */
  readonly ofFolder = new Map<string, Set<string>>();

  add(from: string, location: string, isSeed: boolean): void {
    const to = pageKey(location);
    const put = (map: Map<string, Set<string>>, target: string, source: string): unknown =>
      map.set(target, (map.get(target) ?? new Set<string>()).add(source));
    const [fromRoot, toRoot] = [rootOf(from), rootOf(to)];
    // Many sites answer for a removed page with a redirect to their home page.
    if (to === toRoot && from !== fromRoot && !isSeed) return;
    put(this.ofPage, to, from);
    if (from.endsWith('/') && to.endsWith('/')) put(this.ofFolder, to, from);
    if (isSeed && from.slice(fromRoot.length) === to.slice(toRoot.length)) put(this.ofFolder, toRoot, fromRoot);
  }

  *before(key: string): Generator<string> {
    yield* this.ofPage.get(key) ?? [];
    for (let end = key.indexOf('/') + 1; end > 0; end = key.indexOf('/', end) + 1)
      for (const folder of this.ofFolder.get(key.slice(0, end)) ?? []) yield folder + key.slice(end);
  }
}

/** The redirects in force. A site's are read when they are first needed, so one of these serves for one crawl. */
export class Redirects {
  readonly #store: Store;
  readonly #bySeed = new Map<string, Promise<Sources>>();
  readonly #added = new Sources();

  constructor(store: Store) {
    this.#store = store;
  }

  /** For one that is being stored. */
  add(key: string, location: string, sites: readonly Site[]): void {
    this.#added.add(
      key,
      location,
      sites.some(({ seed }) => pageKey(seed) === key),
    );
  }

  /** The rows that redirect straight to a row. */
  async to(key: string): Promise<string[]> {
    return (await this.#around(key)).flatMap(({ ofPage }) => [...(ofPage.get(key) ?? [])]);
  }

  /** A row's key, and those that lead to it by any chain of redirects. */
  async namesOf(key: string): Promise<string[]> {
    const [all, names] = [await this.#around(key), new Set([key])];
    let latest = [key];
    for (let hop = 0; hop < limits.redirectHops && names.size < limits.pageNames; hop++) {
      latest = latest.flatMap((name) => all.flatMap((each) => [...each.before(name)]));
      latest = latest.filter((name) => !names.has(name) && names.add(name));
    }
    return [...names];
  }

  async #around(key: string): Promise<Sources[]> {
    const all = [this.#added];
    for (const site of await this.#store.sites.covering(key)) {
      const sources = this.#bySeed.get(site.seed) ?? this.#read(site);
      this.#bySeed.set(site.seed, sources);
      all.push(await sources);
    }
    return all;
  }

  async #read({ seed, areas }: Site): Promise<Sources> {
    const sources = new Sources();
    for await (const row of this.#store.tables.pages.scan({ ranges: areas, families: ['version'] })) {
      const location = row.value('version', '')?.location;
      if (location) sources.add(row.key, location, row.key === pageKey(seed));
    }
    return sources;
  }
}

/** The URL at which a row's redirects end, if it has any. */
export async function endOfRedirects({ tables }: Store, key: string): Promise<string | undefined> {
  let end: string | undefined;
  for (let hop = 0; hop < limits.redirectHops; hop++) {
    const location = (await tables.pages.value(end ? pageKey(end) : key, 'version', ''))?.location;
    if (!location) break;
    end = location;
  }
  return end;
}
