// Invariant: a counter equals the number of URLs that are marked as charged to it, plus the spare pages in all workers'
// shares. Pages move between the three only in batches that expect each number that they change.
import { randomUUID } from 'node:crypto';
import type { Batch } from '@webtable/engine';
import { pageKey } from '@webtable/engine/web';
import { commits } from '@webtable/history/cluster';
import type { Job } from '../frontier/job.ts';
import { counterOf, type Limit, type PageBudget, type PageClaim } from '../frontier/page-budget.ts';
import type { CrawlTables } from '../frontier/tables.ts';
import { limits } from '../limits.ts';
import { Permits } from '../permits.ts';

/** What a worker knows of one counter under one limit. Sites that share a counter may have different limits. */
interface Account {
  readonly name: string;
  readonly max: number;
  /** The row of its share, and the pages in it as last read or written here. */
  readonly row: string;
  spare: number;
  /** Set once no page was left anywhere. */
  isSpent: boolean;
  /** Two changes at once would expect the same share, and one of them would fail. */
  readonly changing: Permits;
  /** The URLs' rows that wait for the next change. */
  waiting?: { readonly rows: string[]; readonly charged: Promise<Set<string>> };
}

/** More pages for a share, and what takes them from where they are. */
interface Supply {
  readonly pages: number;
  readonly take: (batch: Batch) => unknown;
}

/**
 * Among workers a page is taken before its request, so that none overshoots. It stays with its URL, so a visit that was
 * cut off costs nothing when it is made again.
 *
 * Each worker takes pages from a share of its own, so workers do not wait for each other. It fills the share from the
 * limit in blocks that shrink, and at the end from the shares of others, alive or dead.
 */
export class SharedBudget implements PageBudget {
  readonly #tables: CrawlTables;
  readonly #job: Job;
  readonly #signal: AbortSignal;
  readonly #id = randomUUID();
  readonly #accounts = new Map<string, Account>();

  constructor(tables: CrawlTables, job: Job, signal: AbortSignal) {
    this.#tables = tables;
    this.#job = job;
    this.#signal = signal;
  }

  async claim(limit: Limit, url: string): Promise<PageClaim> {
    const [account, row] = [this.#account(limit), this.#job.prefix + pageKey(url)];
    let held = (await this.#charged(row, account)) !== undefined;
    return {
      inherited: held,
      isSpent: () => !held && account.isSpent,
      take: async () => {
        held ||= await this.#take(account, row);
        return held;
      },
      close: async (used) => {
        if (held && !used) await account.changing.holding(() => this.#refund(account, row));
        return undefined;
      },
    };
  }

  /** Returns its spare pages to the limit, so that the count of a crawl that was stopped is that of its pages. */
  async handBack(): Promise<void> {
    for (const account of this.#accounts.values())
      await account.changing.holding(async () => {
        const spare = Number((await this.#charged(account.row, account)) ?? 0);
        if (spare > 0) await this.#giveUp(account.name, account.row, spare, spare);
      });
  }

  #account(limit: Limit): Account {
    const [name, max] = [counterOf(limit), limit.maxPages ?? Infinity];
    const row = `${this.#sharesPrefix(name)}${this.#id} ${max}`;
    const account = this.#accounts.get(row) ?? {
      name,
      max,
      row,
      spare: 0,
      isSpent: false,
      changing: new Permits(1),
    };
    this.#accounts.set(row, account);
    return account;
  }

  /** No page's row key has a space. */
  #sharesPrefix(name: string): string {
    return `${this.#job.prefix} ${name} `;
  }

  #charged(row: string, { name }: Account): Promise<string | undefined> {
    return this.#tables.frontier.value(row, 'charged', name);
  }

  /** All that wait for one counter share a batch. */
  async #take(account: Account, row: string): Promise<boolean> {
    if (!account.waiting) {
      const rows: string[] = [];
      const charged = account.changing.holding(() => {
        account.waiting = undefined;
        return this.#charge(account, [...new Set(rows)]);
      });
      account.waiting = { rows, charged };
    }
    account.waiting.rows.push(row);
    return (await account.waiting.charged).has(row);
  }

  /** Resolves to the rows that have a page, which are the first that there is room for. */
  async #charge(account: Account, rows: readonly string[]): Promise<Set<string>> {
    const { db, frontier } = this.#tables;
    const { name } = account;
    const charged = new Set<string>();
    while (charged.size < rows.length && !account.isSpent) {
      this.#signal.throwIfAborted();
      const wanting = rows.filter((row) => !charged.has(row));
      const supply = account.spare < wanting.length ? await this.#supply(account, wanting.length) : undefined;
      const pages = account.spare + (supply?.pages ?? 0);
      const next = wanting.slice(0, pages);
      account.isSpent = pages === 0;
      if (account.isSpent) break;
      const batch = this.#setShare(db.batch(), name, account.row, account.spare, pages - next.length);
      supply?.take(batch);
      for (const row of next)
        batch.expect(frontier, row, 'charged', name, undefined).put(frontier, row, { charged: { [name]: '' } });
      if (await commits(batch)) {
        account.spare = pages - next.length;
        for (const row of next) charged.add(row);
        continue;
      }
      const [spare, ...marks] = await Promise.all([account.row, ...next].map((row) => this.#charged(row, account)));
      account.spare = Number(spare ?? 0);
      for (const [index, row] of next.entries()) if (marks[index] !== undefined) charged.add(row);
    }
    return charged;
  }

  /** Undefined if only its own share has any pages left. */
  async #supply(account: Account, wanted: number): Promise<Supply | undefined> {
    const [{ db, frontier }, job, { name, max }] = [this.#tables, this.#job, account];
    // Pages on their way between a share and the limit would be missed by two reads.
    using snapshot = db.snapshot();
    const table = snapshot.of(frontier);
    const state = await job.state(table);
    if (!state) return undefined;
    const given = state.get(name);
    const left = max - (given ?? 0);
    if (left > 0) {
      const block = Math.min(limits.budgetBlockPages, Math.ceil(left / limits.budgetBlocksLeft));
      const pages = Math.min(left, wanted + block);
      const take = (batch: Batch): Batch =>
        job
          .whileOpen(batch)
          .expect(frontier, job.row, 'state', name, given)
          .increment(frontier, job.row, 'state', name, pages);
      return { pages, take };
    }
    let [row, spare] = ['', 0];
    for await (const share of table.scan({ prefix: this.#sharesPrefix(name), families: ['charged'] })) {
      const pages = Number(share.value('charged', name) ?? 0);
      if (pages > spare && share.key !== account.row) [row, spare] = [share.key, pages];
    }
    if (spare === 0) return undefined;
    if (left < 0) {
      // The shares came from a higher limit: another site's, or that of the crawl before it was cut off.
      await this.#giveUp(name, row, spare, Math.min(spare, -left));
      return this.#supply(account, wanted);
    }
    const pages = Math.min(spare, Math.max(wanted, Math.ceil(spare / 2)));
    return { pages, take: (batch) => this.#setShare(batch, name, row, spare, spare - pages) };
  }

  #setShare(batch: Batch, name: string, row: string, from: number, to: number): Batch {
    const { frontier } = this.#tables;
    batch
      .expect(frontier, row, 'charged', name, from > 0 ? `${from}` : undefined)
      .delete(frontier, row, { family: 'charged' });
    return to > 0 ? batch.put(frontier, row, { charged: { [name]: `${to}` } }) : batch;
  }

  async #giveUp(name: string, row: string, spare: number, pages: number): Promise<void> {
    const [{ frontier }, job] = [this.#tables, this.#job];
    await job.write((batch) =>
      this.#setShare(batch, name, row, spare, spare - pages).increment(frontier, job.row, 'state', name, -pages),
    );
  }

  async #refund(account: Account, row: string): Promise<void> {
    const [{ frontier }, job, { name }] = [this.#tables, this.#job, account];
    await job.write((batch) =>
      batch
        .expect(frontier, row, 'charged', name, '')
        .delete(frontier, row, { family: 'charged', qualifier: name })
        .increment(frontier, job.row, 'state', name, -1),
    );
    for (const each of this.#accounts.values()) each.isSpent = false;
  }
}
