// An endless tree of numbered pages looks just like a catalogue from the top, and differs only in having no bottom. So
// one line of links is followed down ahead of the queue. The product of the choices on the way estimates the tree's
// size (Knuth, 1975), and no request is made that the crawl would not have made later.
import { BoundedCache } from '../bounded-cache.ts';
import { limits } from '../limits.ts';

/** A child in a tree has at least this many times its parent's number, which "next" and related items soon have not. */
const GROWTH = 1.5;

/** A URL with its numbers and tokens made alike. */
export const shapeOf = (text: string): string => text.replace(/[a-z\d]+/gi, (word) => (/\d/.test(word) ? '0' : word));

/** The shape of a URL that holds a number, with the last such number. */
function numbered(url: string): { shape: string; number: number } | undefined {
  const path = url.indexOf('/', 'https://'.length);
  const digits = url.slice(path).match(/\d+/g)?.at(-1);
  return digits ? { shape: url.slice(0, path) + shapeOf(url.slice(path)), number: Number(digits) } : undefined;
}

export class DepthProbes {
  /** By shape, how many pages with no new content have been seen. */
  readonly #pages = new BoundedCache<number>(limits.seenCacheBytes / 16);
  readonly #endless = new Set<string>();

  /**
   * Takes a page with no new content, and gives the link to visit ahead of the queue, if any. `treeSize` is the estimate
   * so far, if the page was itself such a probe.
   */
  next(
    url: string,
    treeSize: number | undefined,
    links: readonly { to: string }[],
  ): { to: string; treeSize: number } | undefined {
    const page = links.length > 1 ? numbered(url) : undefined;
    if (!page) return undefined;
    const pages = this.#pages.get(page.shape) ?? 0;
    this.#pages.set(page.shape, pages + 1, 100 + page.shape.length);
    if (!treeSize && pages % limits.pagesPerProbe > 0) return undefined;
    const children = links.flatMap(({ to }) => {
      const child = numbered(to);
      return child?.shape === page.shape && child.number > GROWTH * page.number ? [{ to, ...child }] : [];
    });
    if (children.length === 0) return undefined;
    const estimate = (treeSize ?? 1) * children.length;
    if (estimate <= limits.endlessTree)
      return { to: children.reduce((most, each) => (each.number > most.number ? each : most)).to, treeSize: estimate };
    this.#endless.add(page.shape);
    return undefined;
  }

  /** Whether a URL is in a tree that has proved to have no bottom. */
  isEndless(url: string): boolean {
    return this.#endless.size > 0 && this.#endless.has(numbered(url)?.shape ?? '');
  }
}
