import type { Outcome } from '@webtable/history';

export type TrapReason =
  'repeating-path' | 'redirect-loop' | 'endless-chain' | 'parameter-explosion' | 'duplicate-pages' | 'endless-numbers';

/** Why a URL was not fetched. */
export type SkipReason =
  | 'out-of-scope'
  | 'excluded'
  | 'max-depth'
  | 'max-pages'
  | 'nofollow'
  | 'robots'
  | 'private-address'
  | 'needs-credentials'
  | 'dead-host'
  | 'not-due'
  | 'erased'
  | TrapReason;

export const FAULT_CODES = [
  'status',
  'timeout',
  'too-large',
  'dns',
  'refused',
  'connection',
  'tls',
  'cut-off',
  'encoding',
  'protocol',
  'private-address',
  'robots',
  'dead-host',
  'drawing',
] as const;

/** Why a visit failed. */
export type FaultCode = (typeof FAULT_CODES)[number];

export interface Problem {
  readonly url: string;
  readonly message: string;
}

/** `fetched` is the sum of `new`, `changed`, `unchanged` and `gone`. Each counts URLs, not attempts. */
export interface Counts extends Readonly<Record<Outcome, number>> {
  readonly fetched: number;
  /** Of the bodies received, once decoded. */
  readonly bytes: number;
  readonly queued: number;
}

export interface Summary extends Counts {
  readonly skipped: Readonly<Partial<Record<SkipReason, number>>>;
  /** The URLs that a fault of this machine or its proxy kept it from, if any. Nothing is recorded of them. */
  readonly postponed?: number;
  /** How many outside links were tried, if any. */
  readonly checkedLinks?: number;
  /** How many pages were drawn in a browser, if any. */
  readonly drawn?: number;
  /** The first pages whose drawing failed or may be incomplete, if any, and why. */
  readonly drawProblems?: readonly Problem[];
  /** The first pages that look empty without their scripts, if any, on sites that are not rendered. */
  readonly needScripts?: readonly string[];
  readonly seeds: number;
  /** The seeds that led to no page, and why. */
  readonly failedSeeds: readonly string[];
  readonly seedErrors: readonly Problem[];
  /** The seeds that answered 404 or 410, if any. That is stored as their page, so they have not failed. */
  readonly goneSeeds?: readonly Problem[];
  /** The URLs refused for their size. */
  readonly tooLarge: readonly string[];
  /** The hosts that were given up. */
  readonly deadHosts: readonly string[];
  /** Whether it went on from a crawl that was cut off. Its counts start from there. */
  readonly resumed: boolean;
  /** Whether the signal stopped it. The same crawl will go on from there. */
  readonly stopped: boolean;
}

export type CrawlEvent =
  | { readonly type: 'start'; readonly seeds: readonly string[]; readonly resumed: boolean }
  | {
      readonly type: 'visit';
      readonly url: string;
      readonly outcome: Outcome;
      readonly status?: number;
      readonly error?: FaultCode;
      readonly message?: string;
      readonly counts: Counts;
    }
  | { readonly type: 'skip'; readonly url: string; readonly reason: SkipReason }
  | { readonly type: 'retry'; readonly url: string; readonly message: string; readonly waitMs: number }
  | { readonly type: 'dead-host'; readonly host: string; readonly message: string }
  /** Something that the user should know, which stops nothing. */
  | { readonly type: 'warning'; readonly message: string }
  | { readonly type: 'indexing' }
  | { readonly type: 'end'; readonly summary: Summary };
