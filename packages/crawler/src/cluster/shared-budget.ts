// Invariant: a counter equals the number of URLs that are marked as charged to it, since both change in one batch.
import { pageKey } from '@webtable/engine/web';
import type { Job } from '../frontier/job.ts';
import { counterOf, type Limit, type PageBudget, type PageClaim } from '../frontier/page-budget.ts';
import type { CrawlTables } from '../frontier/tables.ts';
import { Permits } from '../permits.ts';

/**
 * Among workers a page is taken before its request, so that none overshoots. It stays with its URL, so a visit that was
 * cut off costs nothing when it is made again.
 */
export class SharedBudget implements PageBudget {
  readonly #table: CrawlTables['frontier'];
  readonly #job: Job;
  readonly #signal: AbortSignal;
  /** Two changes at once would expect the same count, and one of them would fail. */
  readonly #changing = new Permits(1);
  readonly #waiting = new Map<string, { readonly rows: string[]; readonly charged: Promise<Set<string>> }>();
  /** As last read or written here. */
  #used: Map<string, number>;

  constructor({ frontier }: CrawlTables, job: Job, state: ReadonlyMap<string, number>, signal: AbortSignal) {
    this.#table = frontier;
    this.#job = job;
    this.#signal = signal;
    this.#used = new Map(state);
  }

  async claim(limit: Limit, url: string): Promise<PageClaim> {
    const [name, row, max] = [counterOf(limit), this.#job.prefix + pageKey(url), limit.maxPages ?? Infinity];
    let held = await this.#isCharged(row, name);
    return {
      inherited: held,
      isSpent: () => !held && (this.#used.get(name) ?? 0) >= max,
      take: async () => {
        held ||= await this.#take(row, name, max);
        return held;
      },
      close: async (used) => {
        if (held && !used) await this.#changing.holding(() => this.#refund(row, name));
        return undefined;
      },
    };
  }

  async #isCharged(row: string, name: string): Promise<boolean> {
    return (await this.#table.value(row, 'charged', name)) !== undefined;
  }

  /** All that wait for one counter share a batch, since workers can only take turns at it. */
  async #take(row: string, name: string, max: number): Promise<boolean> {
    let group = this.#waiting.get(name);
    if (!group) {
      const rows: string[] = [];
      const charged = this.#changing.holding(() => {
        this.#waiting.delete(name);
        return this.#charge(rows, name, max);
      });
      group = { rows, charged };
      this.#waiting.set(name, group);
    }
    group.rows.push(row);
    return (await group.charged).has(row);
  }

  /** Resolves to the rows that have a page, which are the first that there is room for. */
  async #charge(rows: readonly string[], name: string, max: number): Promise<Set<string>> {
    const [table, job] = [this.#table, this.#job];
    for (let charged = new Set<string>(); ; ) {
      this.#signal.throwIfAborted();
      const used = this.#used.get(name);
      const next = [...new Set(rows)].filter((row) => !charged.has(row)).slice(0, Math.max(0, max - (used ?? 0)));
      if (next.length === 0) return charged;
      const written = await job.write((batch) => {
        for (const row of next)
          batch.expect(table, row, 'charged', name, undefined).put(table, row, { charged: { [name]: '' } });
        return batch.expect(table, job.row, 'state', name, used).increment(table, job.row, 'state', name, next.length);
      });
      if (written) {
        this.#used.set(name, (used ?? 0) + next.length);
        return new Set([...charged, ...next]);
      }
      const [state, marks] = await Promise.all([
        job.state(),
        Promise.all(rows.map((row) => this.#isCharged(row, name))),
      ]);
      charged = new Set(rows.filter((_, index) => marks[index]));
      if (!state) return charged;
      this.#used = state;
    }
  }

  async #refund(row: string, name: string): Promise<void> {
    const [table, job] = [this.#table, this.#job];
    await job.write((batch) =>
      batch
        .expect(table, row, 'charged', name, '')
        .delete(table, row, { family: 'charged', qualifier: name })
        .increment(table, job.row, 'state', name, -1),
    );
    this.#used = (await job.state()) ?? this.#used;
  }
}
