import { endIdleThreads } from '@webtable/content';
import { WebtableError } from '@webtable/engine';
import type { AlertSettings, History } from '@webtable/history';
import { hasOtherWriters, isRemote } from '@webtable/history/cluster';
import { LeaseLost } from './cluster/heartbeat.ts';
import { type Assignment, CrawlRun } from './crawl-run.ts';
import type { CrawlEvent, Summary } from './events.ts';
import type { NetworkOptions } from './fetch/http/connections.ts';
import { Job } from './frontier/job.ts';
import { type CrawlTables, openCrawlTables } from './frontier/tables.ts';
import { defaults, limits } from './limits.ts';
import { BrowserLoan } from './render/browsers.ts';
import { type RunningCrawl, RunningCrawls } from './running.ts';
import { saveRun } from './runs.ts';
import { editSites } from './sites/edit.ts';
import { nameOf, type Plan, plan, type Request } from './sites/plan.ts';
import { Tally } from './tally.ts';

/** All but `signal`, `onEvent`, `updateDerived` and `network.resolve` is plain data, as events are, and can be sent to another process. */
export interface CrawlOptions extends Request {
  /** Stops the crawl. It then resolves with `stopped` set, and the same call goes on from there. */
  readonly signal?: AbortSignal;
  readonly onEvent?: (event: CrawlEvent) => void;
  readonly network?: NetworkOptions;
  /** The path or name of the Chromium or Chrome that draws pages. By default, the one that `findBrowser` finds. */
  readonly browser?: string;
  /** For the messages that are sent as it ends, to the targets in `history.alerts`. */
  readonly alerts?: AlertSettings;
  /**
   * How long this worker may be silent before others take over its hosts. On a cluster it is 20 s by default. Calls for
   * the same seeds that all give it share one crawl as its workers, even in one process and on an embedded database.
   */
  readonly leaseMs?: number;
  /** Called at the end in place of `history.updateDerived`, by a program that would rather not wait for it. */
  readonly updateDerived?: History['updateDerived'];
}

const STOPPED = new Error('The crawl was stopped.');
const RESTARTED = new Error('The crawl starts again from what is stored.');

const isOutage = (error: unknown): error is WebtableError =>
  error instanceof WebtableError && (error.code === 'UNAVAILABLE' || error.code === 'OUTCOME_UNKNOWN');

/**
 * Crawls into a history. If the same seeds' last crawl was cut off or is under way in another process, it goes on with
 * that one, and otherwise it revisits every known page in scope. A failed URL or seed is in the summary; it throws only
 * for bad options, a failed write, or a site that is rendered where no browser starts.
 *
 * Any number of calls may run at once on one `History`. They take turns at each host, at the pace of the strictest that
 * is there. A call for the same seeds as one under way sends a warning, and waits for it.
 *
 * @example
 * const history = await History.open(await open('webtable-data'));
 * const { fetched, changed } = await crawl(history, { seeds: ['https://example.org/'], settings: { maxDepth: 2 } });
 */
export async function crawl(history: History, options: CrawlOptions = {}): Promise<Summary> {
  const tally = new Tally(options.onEvent);
  const loan = new BrowserLoan(options.browser);
  const summary = await beginAndCrawl(history, options, tally, loan).finally(() => loan.release());
  tally.emit({ type: 'end', summary });
  return summary;
}

async function beginAndCrawl(
  history: History,
  options: CrawlOptions,
  tally: Tally,
  loan: BrowserLoan,
): Promise<Summary> {
  const jump = await history.clock.check();
  const { planned, call } = await begin(history, options, tally, loan);
  if (!call)
    return tally.summary({ seeds: planned.sites.length + planned.refused.length, resumed: false, stopped: true });
  try {
    return await crawlSites(history, options, { ...planned, call, tally, browser: loan.browser }, jump?.message);
  } finally {
    const running = RunningCrawls.of(history);
    running.remove(call);
    // If the database is closed next, its last flush and merges would add to the threads' memory.
    if (running.crawls.size === 0) endIdleThreads();
  }
}

/**
 * Starts a browser if the sites need one, waits until no crawl of the same seeds is under way here, and only then stores
 * them. There is no call if it is stopped first.
 */
async function begin(
  history: History,
  options: CrawlOptions,
  tally: Tally,
  loan: BrowserLoan,
): Promise<{ planned: Plan; call?: RunningCrawl }> {
  const running = RunningCrawls.of(history);
  const isWorker = options.leaseMs !== undefined;
  for (let warned = false; ; ) {
    // The sites may have changed during a wait, so each try plans afresh.
    const { planned, call, other } = await editSites(history, async () => {
      const planned = await plan(history, options);
      if (!loan.serves(planned.sites)) return { planned };
      const seeds = planned.sites.map(({ seed }) => seed).sort();
      const other = running.blocking(seeds, isWorker);
      if (other) return { planned, other };
      if (planned.unsaved.length > 0) await history.sites.save(planned.unsaved);
      return { planned, call: running.add({ name: nameOf(planned.sites), seeds, isWorker }, history.clock.now()) };
    });
    if (call) return { planned, call };
    if (!other) {
      await loan.prepareFor(planned.sites);
      continue;
    }
    if (!warned) tally.warn('A crawl of the same seeds is under way, so this one waits for it to end.');
    warned = true;
    await running.ended(other, options.signal);
    if (options.signal?.aborted) return { planned };
  }
}

/** Takes up the crawl's job, works on it, and keeps a record of the run. */
async function crawlSites(
  history: History,
  options: CrawlOptions,
  begun: Plan & Pick<Assignment, 'call' | 'tally' | 'browser'>,
  clockWarning: string | undefined,
): Promise<Summary> {
  const { db } = history;
  const { sites, call, tally } = begun;
  const running = RunningCrawls.of(history);
  const seeds = sites.map(({ seed }) => seed);
  const refused = begun.refused.map(({ seed }) => seed);
  const tables = await openCrawlTables(db);
  const run = { startedAt: call.startedAt, seeds: [...seeds, ...refused] };
  await dropStaleJobs(tables, running, run.startedAt);
  const job = await Job.open(tables, call.name, run.startedAt);
  await saveRun(db, run);
  tally.emit({ type: 'start', seeds, resumed: job.resumed });
  if (clockWarning) tally.warn(clockWarning);
  for (const note of begun.notes) tally.warn(note);
  if (options.seeds?.length) for (const note of await history.sites.overlaps(sites)) tally.warn(note);
  for (const seed of refused)
    tally.seedFailed(seed, 'It was skipped, because it was crawled with credentials and none were given.');

  const { signal, network, alerts, leaseMs = hasOtherWriters(db) ? defaults.leaseMs : undefined } = options;
  const { updateDerived = history.updateDerived.bind(history) } = options;
  const spareSlots = isRemote(db) ? limits.unrecordedAnswers : 0;
  const ended = await work(
    { ...begun, history, running, tables, job, network, alerts, leaseMs, spareSlots, updateDerived },
    signal,
  );
  for (const seed of call.forgotten) tally.warn(`${seed} was forgotten during this crawl, which then left it out.`);
  // The job has dropped that site's URLs, so a later crawl of the same seeds cannot go on with it.
  if (call.forgotten.size > 0) await job.end();

  tally.sumUp();
  const summary = tally.summary({ seeds: run.seeds.length, resumed: job.resumed, stopped: !ended });
  await saveRun(db, { ...run, endedAt: history.clock.now(), summary, errors: tally.errors, warnings: tally.warnings });
  return summary;
}

/** It reads the whole frontier, deleted rows included, so it is not done for every crawl. */
async function dropStaleJobs(tables: CrawlTables, running: RunningCrawls, now: number): Promise<void> {
  if (Math.abs(now - running.sweptAt) < limits.jobSweepMs * 1000) return;
  running.sweptAt = now;
  for await (const job of Job.unfinished(tables))
    if (job.isStale(now) && !running.names().has(job.name)) await job.end();
}

/**
 * Works until the crawl ends, and resolves to whether it did. It starts again from what is stored if one of its sites is
 * forgotten, or if it loses its hosts, or its cluster for a while.
 */
async function work(assignment: Assignment, signal: AbortSignal | undefined): Promise<boolean> {
  const { call, job, tally } = assignment;
  let outages = { count: 0, fetched: 0 };
  for (let resumed = job.resumed; !signal?.aborted; resumed = true) {
    if (call.forgotten.size > 0 && call.forgotten.size === call.seeds.length) return true;
    const controller = new AbortController();
    const stop = (): void => controller.abort(STOPPED);
    signal?.addEventListener('abort', stop);
    const done = new CrawlRun(assignment, controller, resumed).run();
    call.restart = () => {
      controller.abort(RESTARTED);
      return done;
    };
    await done;
    signal?.removeEventListener('abort', stop);
    const { aborted, reason } = controller.signal;
    if (!aborted || (reason === RESTARTED && !(await job.state()))) return true;
    if (reason instanceof LeaseLost)
      tally.warn('This worker was out of touch for too long to keep its hosts, and joins the crawl again.');
    else if (isOutage(reason)) {
      const { fetched } = tally.counts();
      outages = { count: fetched > outages.fetched ? 1 : outages.count + 1, fetched };
      if (outages.count > limits.outagesInARow) throw reason;
      tally.warn(`${reason.message} This worker joins the crawl again.`);
    } else if (reason !== STOPPED && reason !== RESTARTED) throw reason;
  }
  return false;
}
