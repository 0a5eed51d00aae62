import type { Link } from '@webtable/content';
import type { History, PageSummary } from '@webtable/history';
import type { Fault } from '../fetch/faults.ts';
import type { Answer } from '../fetch/fetcher.ts';
import type { Admission, CrawledSite } from '../frontier/admission.ts';
import type { Frontier } from '../frontier/frontier.ts';
import type { Queued } from '../frontier/item.ts';
import type { Job } from '../frontier/job.ts';
import type { PageBudget } from '../frontier/page-budget.ts';
import type { Permits } from '../permits.ts';
import type { Host } from '../politeness/host.ts';
import type { Requester } from '../politeness/requester.ts';
import type { RobotsCache } from '../robots/cache.ts';
import type { EmptyPages } from '../scripted/empty-pages.ts';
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
  readonly emptyPages: EmptyPages;
  /** Set if any of its sites is rendered. */
  rendering?: Rendering;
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

/** What came of drawing a page. */
export interface Drawn {
  readonly drawn?: {
    readonly html: Buffer;
    readonly screenshot?: Buffer;
    readonly loads?: readonly string[];
    readonly wasPassedOver?: boolean;
  };
  /** To be called once the drawing is stored. */
  readonly remember?: () => Promise<unknown>;
  /** Why there is no drawing to store. */
  readonly drawError?: string;
  /** Those of a drawing that is not stored, which are followed even so. */
  readonly links?: readonly Link[];
  /** Where its script went, if that was another page. */
  readonly goesTo?: string;
}

/** What a visit asks of `render/`, which only a crawl that draws pages loads. */
export interface Rendering {
  /** A page holds one from before its request until it is recorded. */
  readonly underWay: Permits;
  readonly shells: { get(url: string, fetch: () => Promise<Answer | Fault>): Promise<Answer | Fault> };
  mayDraw(answer: Answer): boolean;
  /** Resolves to undefined if the page is to be stored as it was served. The caller must hold no slot. */
  draw(target: Target, answer: Answer): Promise<Drawn | undefined>;
}
