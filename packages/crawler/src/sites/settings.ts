import { invalid, quote } from '@webtable/content/input';
import { checkWebhook, isToCome, type Site } from '@webtable/history';
import { parseRoute } from '../fetch/http/connect-to.ts';
import { limits } from '../limits.ts';
import type { Rendering } from './rendering.ts';

export const SCOPES = ['page', 'prefix', 'host', 'domain', 'any'] as const;
export type Scope = (typeof SCOPES)[number];

/** How a site is crawled. Each may be left out. */
export interface Settings {
  /** By default `prefix`: the seed's host, under the seed's folder. */
  readonly scope?: Scope;
  /** Globs on the whole URL, in which `*` crosses slashes. `include` narrows the pages; `exclude` covers assets too. */
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  /** Shared by the seeds that were named together. Assets do not count. */
  readonly maxPages?: number;
  /** The seed is at 0. */
  readonly maxDepth?: number;
  /** Between the starts of requests to one host: 500, or 0 on loopback. */
  readonly delayMs?: number;
  /** Requests to one host at once: 2, or 8 on loopback. */
  readonly perHost?: number;
  /** Requests at once over all hosts. Of several sites' values, the lowest holds. */
  readonly concurrency?: number;
  /** For a whole response. */
  readonly timeoutMs?: number;
  /** For a body once it is decoded. */
  readonly maxBodyBytes?: number;
  /** False leaves out images, stylesheets, scripts and documents that are out of scope. */
  readonly assets?: boolean;
  /** False leaves the search index for later. */
  readonly index?: boolean;
  /** False follows what looks like a trap. Redirect loops still end. */
  readonly trapLimits?: boolean;
  /** Tries the links that are out of scope, and follows none. */
  readonly checkLinks?: boolean;
  /** Passes over robots.txt and `nofollow`, for one's own site. */
  readonly ignoreRobots?: boolean;
  readonly userAgent?: string;
  /** Each is `HOST:PORT:TOHOST:TOPORT`, as in curl. */
  readonly connectTo?: readonly string[];
}

/** When a site is crawled again, and who is told. */
export interface Schedule {
  readonly everyMs?: number;
  /** Lets a page that seldom changes go unvisited for up to this long. */
  readonly adaptiveMs?: number;
  /** A URL to post each crawl's changes to. */
  readonly webhook?: string;
}

export interface StoredSettings extends Settings, Schedule, Rendering {
  /** Request headers that are no secret, by their names in lower case. */
  readonly headers?: Readonly<Record<string, string>>;
  /** Set if it was crawled with credentials, which are not stored. */
  readonly needsCredentials?: true;
  /** The routes, such as `#/fees`, with which the seed has been named. Where it is rendered, they are seeds too. */
  readonly routes?: readonly string[];
  /** Equal for the seeds that were named together. */
  readonly group?: string;
  /** Since when `maxDepth` has had its value. */
  readonly depthSince?: number;
  /** When its last finished crawl began. */
  readonly crawledAt?: number;
}

export type StoredSite = Site<StoredSettings>;

export interface ShownSite
  extends Omit<StoredSettings, 'group' | 'depthSince'>,
    Pick<Site, 'seed' | 'addedAt' | 'rules' | 'retention'> {
  readonly scope: Scope;
}

/** A site as it may be shown: its webhook is cut to its origin, since the path is often a secret. */
export function shownSite({ seed, addedAt, rules, retention, settings }: StoredSite): ShownSite {
  const { group: _, depthSince: __, webhook, scope = 'prefix', ...rest } = settings;
  return { seed, addedAt, scope, ...rest, webhook: webhook && new URL(webhook).origin, rules, retention };
}

/**
 * When a site is next due, in microseconds since 1970, or undefined if it has no schedule. One whose last crawl is dated
 * after the present is due at once, since nothing says how long ago that was.
 */
export function nextCrawlAt({ settings: { everyMs, crawledAt } }: StoredSite): number | undefined {
  if (everyMs === undefined) return undefined;
  return crawledAt === undefined || isToCome(crawledAt, Date.now() * 1000) ? 0 : crawledAt + everyMs * 1000;
}

const RANGES = {
  maxPages: [1, Number.MAX_SAFE_INTEGER],
  maxDepth: [0, Number.MAX_SAFE_INTEGER],
  delayMs: [0, limits.timerMs],
  perHost: [1, limits.concurrency],
  concurrency: [1, limits.concurrency],
  timeoutMs: [1, limits.timerMs],
  maxBodyBytes: [1, limits.bodyBytes],
  everyMs: [1000, Number.MAX_SAFE_INTEGER],
  adaptiveMs: [1000, Number.MAX_SAFE_INTEGER],
} as const;

/** Refuses a glob that no URL could fit, since it would leave out nothing or everything without a word. */
function checkGlob(glob: string): void {
  const [start = '', ...rest] = glob.split('*');
  const fits = (scheme: string): boolean => start.startsWith(scheme) || (rest.length > 0 && scheme.startsWith(start));
  if (!fits('http://') && !fits('https://'))
    throw invalid(`The glob ${quote(glob)} must fit a whole URL, so start it with * or https://, as in "*/private/*".`);
  if (/[^!-~]/.test(glob))
    throw invalid(
      `The glob ${quote(glob)} must be spelt as URLs are stored: ${quote(encodeURI(glob.toWellFormed()))}.`,
    );
}

/** Throws `INVALID_ARGUMENT`, naming the first setting that is wrong. */
export function checkSettings(settings: Settings & Schedule): void {
  const { scope, include = [], exclude = [], connectTo = [], userAgent, everyMs = 0, adaptiveMs, webhook } = settings;
  if (scope !== undefined && !SCOPES.includes(scope))
    throw invalid(`${quote(String(scope))} is not a scope. The scopes are: ${SCOPES.join(', ')}.`);
  for (const [name, [min, max]] of Object.entries(RANGES)) {
    const value = settings[name as keyof typeof RANGES];
    if (value === undefined || (Number.isInteger(value) && value >= min && value <= max)) continue;
    throw invalid(
      `"${name}" must be a whole number ${max < Number.MAX_SAFE_INTEGER ? `from ${min} to ${max}` : `of at least ${min}`}, not ${value}.`,
    );
  }
  for (const route of connectTo) parseRoute(route);
  for (const glob of [...include, ...exclude]) checkGlob(glob);
  if (userAgent !== undefined && !/^[!-~][ -~]*$/.test(userAgent))
    throw invalid(`The user agent ${quote(userAgent)} must be printable ASCII.`);
  if (adaptiveMs !== undefined && adaptiveMs < everyMs)
    throw invalid('The adaptive limit must be at least as long as the time between crawls.');
  if (webhook !== undefined) checkWebhook(webhook);
}

/** Without the keys whose value is undefined, so that it can be spread over another. */
export function given<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}
