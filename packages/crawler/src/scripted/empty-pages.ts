import { isSuccess } from '@webtable/content/http';
import { pageKey, rowKey } from '@webtable/engine/web';
import { type History, isLostBody, type Recorded } from '@webtable/history';
import { BoundedCache } from '../bounded-cache.ts';
import { limits } from './limits.ts';
import { surveyMarkup } from './markup.ts';
import type { RenderingTable } from './table.ts';

/** Finds the pages that look empty without their scripts. Each body is judged once, and an ordinary page is not read. */
export class EmptyPages {
  readonly #history: History;
  readonly #table: RenderingTable;
  /** By origin, whether an earlier crawl found any there. */
  readonly #origins = new BoundedCache<Promise<boolean>>(limits.hostsInMemory);

  constructor(history: History, table: RenderingTable) {
    this.#history = history;
    this.#table = table;
  }

  /** `body` is that of the visit's response. */
  async has({ url, version, visit, text, wholeText }: Recorded, body: Buffer, isSeed: boolean): Promise<boolean> {
    if (!visit.state || version?.kind !== 'html' || !isSuccess(version.status)) return false;
    // A page that an earlier release stored was never judged, so a seed is judged each time.
    if (!text && !isSeed && !version.drawn)
      return (await this.#hasAnyAt(url)) && (await this.#table.value(pageKey(url), 'empty', '')) === version.digest;
    if (text && !version.drawn && (wholeText ?? text).length >= limits.shellText) return false;
    const served = visit.status === 304 ? await this.#history.pages.exact.body(url, version).catch(unlessLost) : body;
    if (!served || !/<script/i.test(served.toString('latin1', 0, limits.surveyedBytes))) return false;
    if (!surveyMarkup(served).looksEmpty) return false;
    if (text) await this.#table.put(pageKey(url), { empty: { '': version.digest } });
    return true;
  }

  #hasAnyAt(url: string): Promise<boolean> {
    const root = url.slice(0, url.indexOf('/', 'https://'.length) + 1);
    const known = this.#origins.get(root);
    if (known) return known;
    const found = this.#table.keys({ prefix: rowKey(root), families: ['empty'], limit: 1 }).toArray();
    const hasAny = found.then((keys) => keys.length > 0);
    this.#origins.set(root, hasAny);
    return hasAny;
  }
}

export function unlessLost(error: unknown): undefined {
  if (!isLostBody(error)) throw error;
}

/** Names the first few of `count` pages, and the way out. */
export function emptyPagesWarning(urls: readonly string[], count: number): string {
  const named = urls.slice(0, limits.pagesNamed);
  const more = count > named.length ? ` and ${(count - named.length).toLocaleString('en')} more` : '';
  const [look, their] = count === 1 ? ['looks', 'its'] : ['look', 'their'];
  return `${named.join(', ')}${more} ${look} empty without ${their} scripts, so changes there would go unseen. To run them, crawl with --render.`;
}
