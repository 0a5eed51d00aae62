import type { KeyValue } from '@webtable/engine';
import type { Screenshot } from '@webtable/warc';
import { Scratch } from '../export/scratch.ts';
import type { History } from '../history.ts';
import { firstCaptureTime, replayLimits } from '../replay/index.ts';

/** Screenshots that come apart from their pages, as Browsertrix's do. They wait on disk until every file has been read. */
export class WaitingScreenshots {
  readonly #scratch = new Scratch();
  #pngs: KeyValue<Uint8Array> | undefined;

  async keep({ url, time, png, wholePage }: Screenshot): Promise<void> {
    this.#pngs ??= await (await this.#scratch.database()).keyValue('screenshots', { value: 'bytes' });
    // A page keeps the first that it is given, so those of whole pages are sorted first.
    await this.#pngs.set(`${wholePage ? 0 : 1} ${time} ${url}`, png);
  }

  /** Stores each with the capture that it shows. Counts those that were added, and those with no such capture. */
  async store(history: History, signal?: AbortSignal): Promise<{ added: number; unmatched: number }> {
    const counts = { added: 0, unmatched: 0 };
    for await (const [key, png] of this.#pngs?.entries() ?? []) {
      signal?.throwIfAborted();
      const [, time, url] = key.split(' ') as [string, string, string];
      const shown = await captureShown(history, url, Number(time));
      if (!shown) counts.unmatched++;
      else if (await history.addScreenshot(shown.url, shown.time, png)) counts.added++;
    }
    return counts;
  }

  discard(): Promise<void> {
    return this.#scratch.remove();
  }
}

/** A screenshot is taken soon after its page has loaded, and is named by the URL that was asked for, before any redirect. */
async function captureShown({ pages }: History, asked: string, at: number) {
  for (let [url, redirects] = [asked, 0]; redirects <= replayLimits.redirects; redirects++) {
    const time = await firstCaptureTime(pages.exact, url, { since: at - replayLimits.sameCrawlMicros, at });
    if (time === undefined) break;
    const location = (await pages.exact.version(url, time))?.location;
    if (!location) return { url, time };
    url = location;
  }
  return undefined;
}
