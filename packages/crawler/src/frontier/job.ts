import type { Batch } from '@webtable/engine';
import { rowKey } from '@webtable/engine/web';
import { isToCome } from '@webtable/history';
import { commits } from '@webtable/history/cluster';
import { limits } from '../limits.ts';
import type { CrawlTables } from './tables.ts';

const BEGAN = 'began';
/** Counts the times that a seed's redirect has widened a site, so that other workers know to read the sites again. */
export const WIDENED = 'widened';

/** One unfinished crawl, from its start to its end, however many processes take part or go on with it. */
export class Job {
  readonly name: string;
  readonly began: number;
  /** Whether it had begun before this process came to it. */
  readonly resumed: boolean;
  /** What the rows of its frontier start with. A late write from an earlier crawl of the name falls outside it. */
  readonly prefix: string;
  readonly row: string;
  readonly #tables: CrawlTables;

  private constructor(tables: CrawlTables, name: string, began: number, resumed: boolean) {
    this.#tables = tables;
    this.name = name;
    this.began = began;
    this.resumed = resumed;
    this.row = `${name} `;
    this.prefix = `${name} ${began} `;
  }

  /** Takes up the unfinished crawl of this name, or begins one. A stale one is dropped first. */
  static async open(tables: CrawlTables, name: string, now: number): Promise<Job> {
    const { frontier } = tables;
    for (;;) {
      const when = { family: 'state', qualifier: BEGAN } as const;
      const resumed = await frontier.checkAndMutate(`${name} `, {
        when,
        otherwise: { delete: 'row', put: { state: { [BEGAN]: now } } },
      });
      const began = resumed ? await frontier.value(`${name} `, 'state', BEGAN) : now;
      if (began === undefined) continue;
      const job = new Job(tables, name, began, resumed);
      if (!job.isStale(now)) return job;
      await job.end();
    }
  }

  static async *unfinished(tables: CrawlTables): AsyncGenerator<Job> {
    for await (const row of tables.frontier.scan({ families: ['state'] })) {
      const began = row.value('state', BEGAN);
      if (began !== undefined) yield new Job(tables, row.key.slice(0, -1), began, true);
    }
  }

  /** Whether it was left for too long to go on with, or is dated ahead. */
  isStale(now: number): boolean {
    return this.began < now - limits.resumeMs * 1000 || isToCome(this.began, now);
  }

  async hasQueued(url: string): Promise<boolean> {
    return (await this.#tables.frontier.value(this.prefix + rowKey(url), 'seen', '')) !== undefined;
  }

  /** Its counters by name, or undefined once it has ended. */
  async state(
    frontier: Pick<CrawlTables['frontier'], 'columns'> = this.#tables.frontier,
  ): Promise<Map<string, number> | undefined> {
    const columns = await frontier.columns(this.row, 'state').toArray();
    const state = new Map(columns.map(({ qualifier, value }) => [qualifier, value]));
    return state.get(BEGAN) === this.began ? state : undefined;
  }

  /** Has a batch commit only if the crawl has not ended. */
  whileOpen(batch: Batch): Batch {
    return batch.expect(this.#tables.frontier, this.row, 'state', BEGAN, this.began);
  }

  /** Commits a batch, unless the crawl has ended or something else that it expects has changed. Resolves to whether it did. */
  write(fill: (batch: Batch) => Batch): Promise<boolean> {
    return commits(fill(this.whileOpen(this.#tables.db.batch())));
  }

  /** Does nothing once it has ended, since its row may by then be the next crawl's. */
  async count(name: string): Promise<void> {
    await this.write((batch) => batch.increment(this.#tables.frontier, this.row, 'state', name));
  }

  /** Forgets it, so that the next crawl of its name starts afresh. If this is cut off, that crawl's end clears the rest. */
  async end(): Promise<void> {
    const { frontier } = this.#tables;
    await this.write((batch) => batch.delete(frontier, this.row));
    await frontier.deleteRows({ prefix: this.row, after: this.row, before: `${this.row}${this.began + 1}` });
  }
}
