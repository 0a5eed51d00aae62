import type { KeyValue } from '@webtable/engine';
import { pageKey, urlOf } from '@webtable/engine/web';
import type { History } from '../history.ts';
import { findReplay, firstCaptureTime, replayLimits } from '../replay/index.ts';
import type { PageRange } from './page-records.ts';
import type { Scratch } from './scratch.ts';

type Period = Omit<PageRange, 'url'>;

/** The styles, images, scripts and frames that an export's pages are made of, with those that these need in turn. */
export class Assets {
  /** How many URLs that the pages use have no capture. */
  missing = 0;
  readonly #history: History;
  readonly #period: Period;
  /** Each URL that has been met, as it was spelled. */
  readonly #met: KeyValue<boolean>;
  /** Those whose own assets have not been looked for yet, in the order in which they were found. */
  readonly #queue: KeyValue<PageRange>;
  /** By row key. */
  readonly #found: KeyValue<PageRange>;
  #queued = 0;

  private constructor(history: History, period: Period, [met, queue, found]: KeyValue[]) {
    this.#history = history;
    this.#period = period;
    this.#met = met as KeyValue<boolean>;
    this.#queue = queue as KeyValue<PageRange>;
    this.#found = found as KeyValue<PageRange>;
  }

  static async of(
    history: History,
    pages: AsyncIterable<{ url: string }>,
    period: Period,
    scratch: Scratch,
    signal?: AbortSignal,
  ): Promise<Assets> {
    const db = await scratch.database();
    const tables = [await db.keyValue('met'), await db.keyValue('queue'), await db.keyValue('found')];
    const assets = new Assets(history, period, tables);
    for await (const { url } of pages) {
      signal?.throwIfAborted();
      await assets.#addPartsOf({ url, ...period }, false);
    }
    for (let next = 0; next < assets.#queued; next++) {
      signal?.throwIfAborted();
      await assets.#addPartsOf((await assets.#queue.get(String(next))) as PageRange, true);
    }
    return assets;
  }

  /** The visits to write of a URL, if it is an asset. */
  rangeOf(key: string): Promise<PageRange | undefined> {
    return this.#found.get(key);
  }

  /** In row order. */
  all(): AsyncIterable<[key: string, range: PageRange]> {
    return this.#found.entries();
  }

  async #addPartsOf({ url, since, until }: PageRange, isAsset: boolean): Promise<void> {
    const { pages, links } = this.#history;
    const first = await firstCaptureTime(pages.exact, url, { since, at: until, oldestFirst: true });
    if (first === undefined) return;
    let isDrawn = false;
    for await (const { time, location, drawn } of pages.exact.versions(url, { at: until })) {
      isDrawn ||= drawn !== undefined;
      if (location && isAsset) await this.#add(location);
      for (const resource of (await links.outlinks(url, time)).resources)
        if (resource.role !== 'refresh') await this.#add(resource.url);
      if (time <= first) break;
    }
    if (!isDrawn) return;
    // Replayers that run a page's scripts need all that those loaded.
    for await (const { time, drew, loads = [] } of pages.exact.visits(url, { at: until })) {
      for (const loaded of loads) await this.#add(loaded);
      if (drew && time <= first) break;
    }
  }

  async #add(spelled: string): Promise<void> {
    if (await this.#met.has(spelled)) return;
    await this.#met.set(spelled, true);
    const end = this.#period.until ?? Number.MAX_SAFE_INTEGER;
    const capture = await findReplay(this.#history, spelled, { start: end, end, inForce: true });
    if (!capture) return void this.missing++;
    const key = pageKey(capture.url);
    if (await this.#found.has(key)) return;
    const range = await this.#widened(urlOf(key));
    await this.#found.set(key, range);
    await this.#queue.set(String(this.#queued++), range);
  }

  /** The period, with the capture in force at its start, and the one after its end if the last pages are shown with that. */
  async #widened(url: string): Promise<PageRange> {
    const pages = this.#history.pages.exact;
    let { since, until } = this.#period;
    if (since !== undefined) since = (await firstCaptureTime(pages, url, { at: since })) ?? since;
    if (until !== undefined) {
      const isStored = (await firstCaptureTime(pages, url, { at: until })) !== undefined;
      const at = isStored ? until + replayLimits.sameCrawlMicros : undefined;
      until = (await firstCaptureTime(pages, url, { since: until, at, oldestFirst: true })) ?? until;
    }
    return { url, since, until };
  }
}
