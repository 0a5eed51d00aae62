import type { KeyValue } from '@webtable/engine';
import { indexLine, pageLine } from '@webtable/warc';
import { urlKey } from '../replay/index.ts';
import type { ExportedRecord } from './page-records.ts';
import type { Scratch } from './scratch.ts';

/** A line is sorted by its start, which holds the URL's key and the time. This much of it fits in a row key. */
const SORTED_CHARS = 12_000;

async function* valuesOf(lines: KeyValue<string>): AsyncGenerator<string> {
  for await (const [, line] of lines.entries()) yield line;
}

/** Collects a WACZ's index and list of pages on disk while its records are written. */
export class WaczLists {
  readonly #index: KeyValue<string>;
  readonly #pages: KeyValue<string>;

  private constructor(index: KeyValue<string>, pages: KeyValue<string>) {
    this.#index = index;
    this.#pages = pages;
  }

  static async open(scratch: Scratch): Promise<WaczLists> {
    const db = await scratch.database();
    return new WaczLists(await db.keyValue('index', { value: 'text' }), await db.keyValue('pages', { value: 'text' }));
  }

  async add({ indexed, page }: ExportedRecord, offset: number, length: number): Promise<void> {
    const place = String(offset).padStart(16, '0');
    if (indexed) {
      const line = indexLine(
        indexed.url.startsWith('urn:') ? indexed.url : urlKey(indexed.url),
        indexed,
        offset,
        length,
      );
      await this.#index.set(`${line.slice(0, SORTED_CHARS)}${place}`, line);
    }
    if (page) await this.#pages.set(place, pageLine(page));
  }

  readonly index = (): AsyncIterable<string> => valuesOf(this.#index);
  readonly pages = (): AsyncIterable<string> => valuesOf(this.#pages);
}
