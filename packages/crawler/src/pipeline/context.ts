import type { History, PageSummary } from '@webtable/history';
import type { Admission, CrawledSite } from '../frontier/admission.ts';
import type { Frontier } from '../frontier/frontier.ts';
import type { Queued } from '../frontier/item.ts';
import type { Job } from '../frontier/job.ts';
import type { PageBudget } from '../frontier/page-budget.ts';
import type { Host } from '../politeness/host.ts';
import type { Requester } from '../politeness/requester.ts';
import type { RobotsCache } from '../robots/cache.ts';
import type { Tally } from '../tally.ts';
import type { Traps } from '../traps/traps.ts';

/** The parts of one crawl. */
export interface Context {
  readonly history: History;
  readonly frontier: Frontier;
  readonly admission: Admission;
  readonly requester: Requester;
  readonly robots: RobotsCache;
  readonly traps: Traps;
  readonly tally: Tally;
  readonly job: Job;
  readonly budget: PageBudget;
  /** Throws if this process has lost its hosts to other workers. */
  readonly checkLease: () => void;
  readonly signal: AbortSignal;
}

/** A URL on its way through the pipeline. */
export interface Target {
  readonly item: Queued;
  readonly host: Host;
  readonly site: CrawledSite;
  /** What was stored of it before this visit. */
  readonly summary: PageSummary | undefined;
}
