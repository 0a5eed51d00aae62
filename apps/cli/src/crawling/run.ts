import { repeatCrawl, Service } from '@webtable/service';
import { announce, listen } from '../serving/serve.ts';
import { stopped, stopSignal } from '../terminal/signals.ts';
import type { CrawlFlags } from './flags.ts';
import { allSeedsFailed, Reporter } from './reporter.ts';
import { requestOf } from './request.ts';

export async function runCrawl(urls: string[], flags: CrawlFlags): Promise<void> {
  const { db, json, every } = flags;
  const request = await requestOf(urls, flags);
  const signal = stopSignal();
  const reporter = new Reporter(json);
  const options = { signal, onEvent: reporter.onEvent };
  // A port that is taken is found out before anything is created or fetched.
  const serving = flags.serve ? await listen(flags, { schedules: typeof every !== 'number' }) : undefined;
  const service = serving?.service ?? new Service(db);
  try {
    if (serving) await announce(serving, json);
    if (typeof every === 'number') return await repeatCrawl(service, every, request, options);
    const summary = await service.run('crawl', request, options);
    // With a dashboard, it may have been stopped from there.
    if (summary.stopped && (signal.aborted || !serving)) process.exitCode = 130;
    else if (allSeedsFailed(summary)) process.exitCode = 1;
    else if (serving) await stopped(signal);
  } catch (error) {
    if (!signal.aborted || error !== signal.reason) throw error;
    process.exitCode = 130;
  } finally {
    reporter.close();
    await (serving ?? service).close();
  }
}
