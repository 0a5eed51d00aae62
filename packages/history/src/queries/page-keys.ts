// Which row a URL with a route means. A route that is not stored stands for the page without it.
import { withoutHeading } from '@webtable/content';
import type { Listing } from '@webtable/engine';
import { routeOf, rowKey } from '@webtable/engine/web';
import type { Tables } from '../schema/tables.ts';

export type Family = 'version' | 'summary' | 'anchor';

export async function hasFamily(pages: Tables['pages'], key: string, family: Family): Promise<boolean> {
  return (await pages.columns(key, family, { limit: 1 }).toArray()).length > 0;
}

/** The routes that one may mean, likeliest first. */
export function routesMeant(route: string): string[] {
  return [...new Set([route, withoutHeading(route)])].filter(Boolean);
}

/** A listing that can start only once something else has been read. */
function deferred<T>(open: () => Promise<Listing<T>>): Listing<T> {
  let opened: Listing<T> | undefined;
  const listing = async (): Promise<Listing<T>> => {
    opened ??= await open();
    return opened;
  };
  return {
    get cursor() {
      return opened?.cursor;
    },
    async *[Symbol.asyncIterator]() {
      yield* await listing();
    },
    toArray: async () => (await listing()).toArray(),
    page: async () => (await listing()).page(),
    map: (replace) => deferred(async () => (await listing()).map(replace)),
  };
}

export class PageKeys {
  readonly #pages: Tables['pages'];
  readonly #families: readonly Family[] | 'exact';

  /** A route counts as stored if it has any of the families. With `exact`, it always does. */
  constructor(pages: Tables['pages'], families: readonly Family[] | 'exact') {
    this.#pages = pages;
    this.#families = families;
  }

  async of(url: string): Promise<string> {
    const [key, route] = [rowKey(url), routeOf(url)];
    if (!route || this.#families === 'exact') return key + route;
    for (const each of routesMeant(route))
      for (const family of this.#families) if (await hasFamily(this.#pages, key + each, family)) return key + each;
    return key;
  }

  listing<T>(url: string, list: (key: string) => Listing<T>): Listing<T> {
    const key = rowKey(url);
    return routeOf(url) ? deferred(async () => list(await this.of(url))) : list(key);
  }
}
