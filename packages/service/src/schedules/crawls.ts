import { setMaxListeners } from 'node:events';
import type { StoredSettings } from '@webtable/crawler';
import type { History } from '@webtable/history';
import type { CommandEvent } from '../commands/command.ts';
import type { CrawlInput } from '../commands/crawl.ts';
import type { Job } from '../job.ts';
import { limits } from '../limits.ts';
import { isLocked, type RunOptions, type Service } from '../service.ts';
import { type Repeated, Scheduler } from './scheduler.ts';

interface ScheduledSite extends Repeated {
  /** Equal for the sites that are one crawl: those that were named together, and are crawled as often. */
  readonly crawl: string;
}

export interface Schedules {
  /** Why a scheduled crawl could not be made the last time that it was due, or the sites could not be read. */
  readonly failure: string | undefined;
  /** Until when, in milliseconds since 1970, a site is not crawled again although it is due, as after it was stopped. */
  restsUntilMs?(seed: string, everyMs: number): number;
  /** Stops the crawls that it began, and resolves when they have ended. */
  stop(): Promise<void>;
}

const POSTPONED = new Error('A scheduled crawl could reach nothing, because of a fault of this machine or its proxy.');

const retryMs = (error: Error): number => (isLocked(error) ? limits.lockedRetryMs : limits.failedRetryMs);

/** Resolves when the crawl has ended, which may be before the feed and the search index have caught up. */
function crawlDue(service: Service, sites: readonly string[], signal: AbortSignal): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const onEvent = (event: CommandEvent): void => {
      if (event.type !== 'end') return;
      if (event.summary.postponed && event.summary.fetched === 0) reject(POSTPONED);
      else resolve(undefined);
    };
    service.run('crawlDue', { sites }, { signal, onEvent, patient: false }).then(resolve, reject);
  });
}

function crawlsOf(due: ScheduledSite[]): ScheduledSite[][] {
  const byCrawl = new Map<string, ScheduledSite[]>();
  for (const site of due) byCrawl.get(site.crawl)?.push(site) ?? byCrawl.set(site.crawl, [site]);
  const crawls = [...byCrawl.values()];
  const rest = crawls.splice(limits.crawlsStartedTogether).flat();
  return rest.length > 0 ? [...crawls, rest] : crawls;
}

/**
 * Crawls each stored site when its schedule says, until it is stopped. `reader` gives a history to read the sites from, or
 * undefined while there is none.
 */
export function runSchedules(service: Service, reader: () => Promise<History | undefined>): Schedules {
  const stopper = new AbortController();
  const { signal } = stopper;
  setMaxListeners(0, signal);
  const scheduler = new Scheduler<ScheduledSite>({
    async list() {
      const sites = (await (await reader())?.sites.list<StoredSettings>()) ?? [];
      const { nextCrawlAt } = await import('@webtable/crawler');
      return sites.flatMap((site) => {
        const [{ seed: key, settings }, dueAt = 0] = [site, nextCrawlAt(site)];
        const { everyMs, group = key } = settings;
        return everyMs ? [{ key, everyMs, dueAtMs: Math.ceil(dueAt / 1000), crawl: `${group} ${everyMs}` }] : [];
      });
    },
    batches: crawlsOf,
    run: (sites) =>
      crawlDue(
        service,
        sites.map(({ key }) => key),
        signal,
      ),
    retryMs,
  });
  const onChange = ({ progress }: Job): void => {
    // Otherwise a crawl that the user has stopped would still be due, and begin again at once. It may have run for longer
    // than the time between crawls, so its rest counts from the stop.
    const atMs = progress?.phase === 'stopping' ? Date.now() : (progress?.startedAt ?? 0) / 1000;
    for (const seed of progress?.seeds ?? []) scheduler.noteBegun(seed, atMs);
    scheduler.wake();
  };
  service.on('change', onChange);
  const running = scheduler.run(signal);
  return {
    get failure() {
      return scheduler.failure;
    },
    restsUntilMs: (key, everyMs) => scheduler.restsUntilMs({ key, everyMs }),
    stop() {
      service.off('change', onChange);
      stopper.abort();
      return running;
    },
  };
}

/**
 * Crawls now, and again each `everyMs` from start to start, until the signal stops it or a crawl throws. If a program
 * that takes no commands is writing when one is due, that crawl waits; only the first fails for it.
 */
export async function repeatCrawl(
  service: Service,
  everyMs: number,
  first: CrawlInput,
  options: RunOptions,
): Promise<void> {
  const failed = new AbortController();
  let [input, crawled, warned] = [first, false, false];
  const run = async (): Promise<void> => {
    try {
      if ((await service.run('crawl', input, options)).stopped) scheduler.noteBegun('', Date.now());
      [crawled, warned] = [true, false];
      // Rules, schedule and rendering are stored by now, and may since be changed in the dashboard.
      if (first.seeds?.length) input = { ...first, rules: undefined, schedule: undefined, rendering: undefined };
    } catch (error) {
      const message = 'Another process is writing the database, so this crawl waits for it.';
      if (!crawled || !isLocked(error)) failed.abort(error);
      else if (!warned) options.onEvent?.({ type: 'warning', message });
      warned = true;
      throw error;
    }
  };
  const list = async (): Promise<Repeated[]> => [{ key: '', everyMs, dueAtMs: 0 }];
  const scheduler: Scheduler<Repeated> = new Scheduler({
    list,
    batches: (due) => due.map((each) => [each]),
    run,
    retryMs,
  });
  await scheduler.run(AbortSignal.any([failed.signal, options.signal ?? failed.signal]));
  failed.signal.throwIfAborted();
}
