import { createHash } from 'node:crypto';
import { notFound } from '@webtable/content/input';
import { listRuns } from '@webtable/crawler';
import { type Database, exists, type OpenOptions, open, showLocation, WebtableError } from '@webtable/engine';
import { History, type Reports } from '@webtable/history';
import { sumCounts } from '@webtable/history/reports';
import { limits } from '../limits.ts';
import { Runner } from './runner.ts';

/** What has been opened on one database. It has caches, so it goes when its directory is replaced. */
interface Opened {
  readonly timesReplaced: number;
  history?: History;
}

const isNotFound = (error: unknown): boolean => error instanceof WebtableError && error.code === 'NOT_FOUND';

/** The database that the dashboard shows. It is opened read-only once it exists, and only `runner` writes or creates it. */
export class Source {
  /** Without any password, so that it may be shown. */
  readonly location: string;
  readonly #address: string;
  readonly #options: OpenOptions;
  readonly runner: Runner;
  readonly #cleanups: (() => unknown)[] = [];
  #database: Promise<Database | undefined> | undefined;
  #opened: Opened = { timesReplaced: 0 };
  #closed = false;

  constructor(
    location: string,
    { demo, cacheBytes = limits.cacheBytes }: { demo?: boolean; cacheBytes?: number } = {},
  ) {
    this.location = showLocation(location);
    this.#address = location;
    this.#options = { readOnly: true, cacheBytes };
    this.runner = new Runner(location, demo);
  }

  /**
   * Undefined until the directory first has a database. Throws `NOT_A_DATABASE` if it holds something else, and `CLOSED`
   * while a database that was there is gone.
   */
  async database(): Promise<Database | undefined> {
    if (this.#closed) throw new WebtableError('CLOSED', 'The dashboard is closing.');
    this.#database ??= exists(this.#address).then((is) => (is ? open(this.#address, this.#options) : undefined));
    const attempt = this.#database;
    let db: Database | undefined;
    try {
      db = await attempt;
      if (db) this.#follow(db);
      return db;
    } finally {
      if (!db && this.#database === attempt) this.#database = undefined;
    }
  }

  /** Undefined until something has been crawled or imported. */
  async history(): Promise<History | undefined> {
    const db = await this.database();
    const opened = this.#opened;
    if (!db || opened.history) return opened.history;
    try {
      const history = await History.open(db);
      opened.history ??= history;
    } catch (error) {
      if (!isNotFound(error)) throw error;
    }
    return opened.history;
  }

  /** As `history`, but throws `NOT_FOUND`. */
  async requireHistory(): Promise<History> {
    const history = await this.history();
    if (!history) throw notFound('Nothing has been crawled or imported yet.');
    return history;
  }

  /** Undefined when `history` is. */
  async reports(): Promise<Reports | undefined> {
    return (await this.history())?.reports;
  }

  /** Whether a report is being worked out in the background. */
  get isWorking(): boolean {
    return this.#opened.history?.reports.isWorking ?? false;
  }

  /**
   * A word that differs once a capture has been recorded or removed, the feed brought up to date, a crawl or other work
   * begun or ended, or the directory replaced.
   */
  async revision(): Promise<string> {
    const history = await this.history();
    const stored = history && [
      sumCounts(await history.reports.days()),
      (await history.feed({ limit: 0 })).pending,
      (await listRuns(history.db, { limit: limits.watchedRuns })).items.map((run) => [run.startedAt, run.endedAt]),
    ];
    const state = JSON.stringify([stored, this.#opened.timesReplaced, this.runner.changes]);
    return createHash('sha1').update(state).digest('hex').slice(0, 16);
  }

  /** `cleanup` runs, and is awaited, before the database closes. */
  onClose(cleanup: () => unknown): void {
    this.#cleanups.push(cleanup);
  }

  async close(): Promise<void> {
    for (const cleanup of this.#cleanups.splice(0)) await cleanup();
    await this.runner.close();
    this.#closed = true;
    await this.#opened.history?.reports.close();
    await (await this.#database?.catch(() => undefined))?.close();
  }

  #follow(db: Database): void {
    let timesReplaced: number;
    try {
      timesReplaced = db.timesReplaced();
    } catch (cause) {
      // As `NOT_FOUND` it would pass for a page that was never stored.
      throw isNotFound(cause) ? new WebtableError('CLOSED', (cause as Error).message, { cause }) : cause;
    }
    if (timesReplaced === this.#opened.timesReplaced) return;
    void this.#opened.history?.reports.close();
    this.#opened = { timesReplaced };
    this.runner.failure = undefined;
  }
}
