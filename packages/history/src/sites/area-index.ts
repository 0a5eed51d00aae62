import { type Area, startOf } from '../schema/site.ts';
import { hostKey } from '../schema/tables.ts';

interface HostAreas<T> {
  readonly exact: Map<string, T[]>;
  readonly prefixes: Map<string, T[]>;
  /** The lengths of the prefixes, longest first. */
  lengths: number[];
}

/** Finds what has an area that holds a row key, in time that does not grow with the number of areas. */
export class AreaIndex<T> {
  /** By reversed host. A domain's subdomains are under its name with a dot after it. */
  readonly #hosts = new Map<string, HostAreas<T>>();

  add(area: Area, item: T): void {
    const start = startOf(area);
    const host = this.#hosts.get(hostKey(start)) ?? { exact: new Map(), prefixes: new Map(), lengths: [] as number[] };
    this.#hosts.set(hostKey(start), host);
    const starts: Map<string, T[]> = 'prefix' in area ? host.prefixes : host.exact;
    const items = starts.get(start) ?? [];
    starts.set(start, items);
    items.push(item);
    if ('prefix' in area && !host.lengths.includes(start.length))
      host.lengths = [...host.lengths, start.length].sort((a, b) => b - a);
  }

  /** The items of the narrowest area that holds the key, in the order added. */
  find(key: string): readonly T[] {
    return this.#search(key, () => true) ?? [];
  }

  /** The items of every area that holds the key, from the narrowest. */
  all(key: string): T[] {
    const found: (readonly T[])[] = [];
    this.#search(key, (items) => found.push(items) === 0);
    return found.flat();
  }

  #search(key: string, isEnough: (items: readonly T[]) => boolean): readonly T[] | undefined {
    for (let name = hostKey(key); name; name = name.slice(0, name.slice(0, -1).lastIndexOf('.') + 1)) {
      const host = this.#hosts.get(name);
      const exact = host?.exact.get(key);
      if (exact && isEnough(exact)) return exact;
      for (const length of host?.lengths ?? []) {
        const items = length <= key.length ? host?.prefixes.get(key.slice(0, length)) : undefined;
        if (items && isEnough(items)) return items;
      }
    }
    return undefined;
  }
}
