import { urlOf } from '@webtable/engine/web';
import { reportLimits } from './limits.ts';

export interface PictureNode {
  readonly kind: 'section' | 'host';
  /** A path or a host name. It is absent from the one node that stands for all the smaller ones of its kind. */
  readonly name?: string;
  /** How many sections or hosts it stands for. */
  readonly parts: number;
  /** For a section. */
  readonly pages?: number;
}

/** A site's largest sections and the hosts that it shares most links with. */
export interface LinkPicture {
  readonly nodes: readonly PictureNode[];
  /** `links[a][b]` counts the pairs of pages with a link from node `a` to node `b`. */
  readonly links: readonly (readonly number[])[];
}

const pathOf = (key: string): string => key.slice(key.indexOf('/')).split('?', 1)[0] as string;

/** The folder below `base` that holds a path, or `base` for a file of its own, or the root for one outside it. */
function sectionOf(path: string, base: string): string {
  return path.startsWith(base) ? path.slice(0, Math.max(base.length, path.indexOf('/', base.length) + 1)) : '/';
}

/** Sections with their pages, largest first. They lie below any folder that holds nearly the whole site. */
function sectionsOf(paths: readonly string[], base = '/'): { base: string; sizes: [string, number][] } {
  const counts = new Map<string, number>();
  for (const path of paths) {
    const section = sectionOf(path, base);
    counts.set(section, (counts.get(section) ?? 0) + 1);
  }
  const sizes = [...counts].sort((a, b) => b[1] - a[1]);
  const [largest = base, size = 0] = sizes[0] ?? [];
  const deeper = largest.length > base.length && size >= 0.9 * paths.length && base.split('/').length < 8;
  return deeper ? sectionsOf(paths, largest) : { base, sizes };
}

/** Counts links by the sections and hosts at their ends. */
export class PictureMaker {
  readonly #base: string;
  readonly #sections: PictureNode[];
  readonly #places: Map<string, number>;
  readonly #within: number[][];
  /** For each reversed host name, its links from each section and then those to each. `''` takes the overflow. */
  readonly #hosts = new Map<string, number[]>();

  /** `keys` are the rows of the site's pages. */
  constructor(keys: readonly string[]) {
    const { base, sizes } = sectionsOf(keys.map(pathOf));
    const rest = sizes.length > reportLimits.pictureSections ? sizes.splice(reportLimits.pictureSections - 1) : [];
    this.#base = base;
    this.#places = new Map(sizes.map(([name], place) => [name, place]));
    this.#sections = sizes.map(([name, pages]) => ({ kind: 'section', name, parts: 1, pages }));
    if (rest.length > 0)
      this.#sections.push({
        kind: 'section',
        parts: rest.length,
        pages: rest.reduce((sum, [, size]) => sum + size, 0),
      });
    this.#within = this.#sections.map(() => this.#sections.map(() => 0));
  }

  /** The section of one of the rows that were given. */
  sectionOf(key: string): number {
    return this.#places.get(sectionOf(pathOf(key), this.#base)) ?? this.#sections.length - 1;
  }

  addWithin(from: number, to: number): void {
    increment(this.#within[from] as number[], to);
  }

  addOutgoing(section: number, host: string): void {
    increment(this.#countsOf(host), section);
  }

  addIncoming(host: string, section: number): void {
    increment(this.#countsOf(host), this.#sections.length + section);
  }

  finish(): LinkPicture {
    const width = this.#sections.length;
    const total = ([host, counts]: [string, number[]]): number => (host ? counts.reduce((a, b) => a + b, 0) : 0);
    const hosts = [...this.#hosts].sort((a, b) => total(b) - total(a));
    const rest = hosts.length > reportLimits.pictureHosts ? hosts.splice(reportLimits.pictureHosts - 1) : [];
    const nodes = [...this.#sections];
    for (const [host] of hosts) nodes.push({ kind: 'host', name: new URL(urlOf(`${host}/`)).hostname, parts: 1 });
    const counts = hosts.map(([, each]) => each);
    if (rest.length > 0) {
      nodes.push({ kind: 'host', parts: rest.length });
      counts.push(rest.map(([, each]) => each).reduce((sums, each) => sums.map((sum, at) => sum + (each[at] ?? 0))));
    }
    const fromSections = this.#within.map((row, section) => [...row, ...counts.map((each) => each[section] ?? 0)]);
    return { nodes, links: [...fromSections, ...counts.map((each) => [...each.slice(width), ...counts.map(() => 0)])] };
  }

  #countsOf(host: string): number[] {
    const name = this.#hosts.has(host) || this.#hosts.size < reportLimits.otherHosts ? host : '';
    const counts = this.#hosts.get(name) ?? new Array(2 * this.#sections.length).fill(0);
    this.#hosts.set(name, counts);
    return counts;
  }
}

function increment(counts: number[], index: number): void {
  counts[index] = (counts[index] ?? 0) + 1;
}
