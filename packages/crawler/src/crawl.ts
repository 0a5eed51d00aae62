import { WebtableError } from '@webtable/engine';
import type { History } from '@webtable/history';
import { LeaseLost } from './crew/membership.ts';
import type { CrawlEvent, Summary } from './events.ts';
import { Job } from './frontier/job.ts';
import { defaults, limits } from './limits.ts';
import type { NetworkOptions } from './network/connections.ts';
import { saveRun } from './runs.ts';
import { type Assignment, Shift } from './shift.ts';
import { nameOf, plan, type Request } from './sites/plan.ts';
import { openCrawlTables } from './tables.ts';
import { Tally } from './tally.ts';

export interface CrawlOptions extends Request {
  /** Stops the crawl. It then resolves with `stopped` set, and the same call goes on from there. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: CrawlEvent) => void;
  readonly network?: NetworkOptions;
  /**
   * How long this worker may be silent before others take over its hosts. On a cluster it is 20 s by default. On an
   * embedded database, giving it lets several calls crawl at once.
   */
  readonly leaseMs?: number;
}

const STOPPED = new Error('The crawl was stopped.');

const isOutage = (error: unknown): error is WebtableError =>
  error instanceof WebtableError && (error.code === 'UNAVAILABLE' || error.code === 'OUTCOME_UNKNOWN');

/**
 * Works until the crawl ends, and resolves to whether it did. A worker that has lost its hosts, or its cluster for a
 * while, starts anew from what is stored.
 */
async function work(assignment: Assignment, signal: AbortSignal | undefined): Promise<boolean> {
  const { tally } = assignment;
  let outages = { count: 0, fetched: 0 };
  while (!signal?.aborted) {
    const controller = new AbortController();
    const stop = (): void => controller.abort(STOPPED);
    signal?.addEventListener('abort', stop);
    await new Shift(assignment, controller).run();
    signal?.removeEventListener('abort', stop);
    const { aborted, reason } = controller.signal;
    if (!aborted) return true;
    if (reason instanceof LeaseLost)
      tally.warn('This worker was out of touch for too long to keep its hosts, and joins the crawl again.');
    else if (isOutage(reason)) {
      const { fetched } = tally.counts();
      outages = { count: fetched > outages.fetched ? 1 : outages.count + 1, fetched };
      if (outages.count > limits.outagesInARow) throw reason;
      tally.warn(`${reason.message} This worker joins the crawl again.`);
    } else if (reason !== STOPPED) throw reason;
  }
  return false;
}

/**
 * Crawls into a history. If the same seeds' last crawl was cut off or is under way elsewhere, it goes on with that one,
 * and otherwise it revisits every known page in scope. A failed URL or seed is in the summary; it throws only for bad
 * options or a failed write.
 *
 * @example
 * const history = await History.open(await open('webtable-data'));
 * const { fetched, changed } = await crawl(history, { seeds: ['https://example.org/'], settings: { maxDepth: 2 } });
 */
export async function crawl(history: History, options: CrawlOptions = {}): Promise<Summary> {
  const { db } = history;
  const { signal, network, leaseMs = db.shared ? defaults.leaseMs : undefined } = options;
  const jump = await history.clock.check();
  const planned = await plan(history, options);
  const seeds = planned.sites.map(({ seed }) => seed);
  const refused = planned.refused.map(({ seed }) => seed);
  const tables = await openCrawlTables(db);
  const tally = new Tally(options.onEvent);
  const run = { startedAt: history.clock.now(), seeds: [...seeds, ...refused] };
  const job = await Job.open(tables, nameOf(planned.sites), run.startedAt);
  await saveRun(db, run);
  tally.emit({ type: 'start', seeds, resumed: job.resumed });
  if (jump) tally.warn(jump.message);
  if (options.seeds?.length) for (const note of await history.sites.overlaps(planned.sites)) tally.warn(note);
  for (const seed of refused)
    tally.seedFailed(seed, 'It was skipped, because it was crawled with credentials and none were given.');

  const ended = await work({ ...planned, history, tables, job, tally, network, leaseMs }, signal);

  const summary = tally.summary({ seeds: run.seeds.length, resumed: job.resumed, stopped: !ended });
  await saveRun(db, { ...run, endedAt: history.clock.now(), summary, errors: tally.errors, warnings: tally.warnings });
  tally.emit({ type: 'end', summary });
  return summary;
}
