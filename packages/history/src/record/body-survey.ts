// A revisit that finds a page unchanged must know that its body is still stored. Bodies are compressed with their
// neighbours in large blocks, and a crawl meets them in no order, so asking for each would unpack each block many times.
// A run of captures therefore looks through the rows that follow as well, and remembers the ranges that it has seen.
import { WebtableError } from '@webtable/engine';
import { isRemote } from '../cluster.ts';
import { limits } from '../limits.ts';
import type { Version } from '../schema/model.ts';
import type { Tables } from '../schema/tables.ts';
import { hasBody } from './bodies.ts';

/** Row keys are ASCII. */
const PAST_ALL = '\x7f';

export class BodySurvey {
  static readonly #ofRun = new WeakMap<object, BodySurvey>();
  readonly #tables: Tables;
  /** The rows that have been seen: in order, and not overlapping. */
  readonly #ranges: { readonly from: string; readonly before: string }[] = [];
  /** Those among them whose newest version had no body at its own time. */
  readonly #doubtful = new Set<string>();
  /** It doubles, so that a crawl of a few pages reads little. */
  #windowBytes: number = limits.surveyBytes.first;
  #surveying: Promise<void> = Promise.resolve();

  private constructor(tables: Tables) {
    this.#tables = tables;
  }

  /** Undefined on a cluster, which can say whether a cell is there without reading it. */
  static of(tables: Tables, run: object | undefined): BodySurvey | undefined {
    if (!run || isRemote(tables.db)) return undefined;
    const survey = BodySurvey.#ofRun.get(run) ?? new BodySurvey(tables);
    BodySurvey.#ofRun.set(run, survey);
    return survey;
  }

  /** Whether a page's newest version has its body. */
  async hasNewest(key: string, version: Version): Promise<boolean> {
    if (!this.#covers(key)) {
      this.#surveying = this.#surveying.then(() => this.#survey(key));
      await this.#surveying;
    }
    return (this.#covers(key) && !this.#doubtful.has(key)) || hasBody(this.#tables, key, version);
  }

  /** The index of the first range that starts after a key. */
  #after(key: string): number {
    let [low, high] = [0, this.#ranges.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#ranges[middle]?.from as string) <= key) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  #covers(key: string): boolean {
    return key < (this.#ranges[this.#after(key) - 1]?.before ?? '');
  }

  async #survey(from: string): Promise<void> {
    if (this.#covers(from)) return;
    const index = this.#after(from);
    let [before, bytes] = [this.#ranges[index]?.from ?? PAST_ALL, 0];
    try {
      for await (const row of this.#tables.pages.scan({ from, before, families: ['version', 'contents'] })) {
        if (bytes >= this.#windowBytes) {
          before = row.key;
          break;
        }
        const [[version], [body]] = [row.versions('version', ''), row.versions('contents', '')];
        if (!body || body.timestamp !== version?.timestamp) this.#doubtful.add(row.key);
        bytes += (body?.value.length ?? 0) + limits.cellOverheadBytes;
      }
    } catch (error) {
      // A neighbour's damage is no fault of this page, which is then asked for by itself.
      if (error instanceof WebtableError && error.code === 'CORRUPT') return;
      throw error;
    }
    this.#ranges.splice(index, 0, { from, before });
    this.#windowBytes = Math.min(2 * this.#windowBytes, limits.surveyBytes.most);
  }
}
