// Where a link ends, through any redirects, by what was known at one time.
import { normaliseUrl, routeOf, rowKey, urlOf } from '@webtable/engine/web';
import type { LinkCheck } from '../../schema/link-checks.ts';
import { hostKey, type Tables } from '../../schema/tables.ts';
import { LinkChecks } from '../link-checks.ts';
import { reportLimits } from './limits.ts';
import { type PageState, readState, type SiteRow } from './site-rows.ts';

/** A URL that was never tried has no outcome. */
export interface Hop {
  readonly url: string;
  readonly outcome?: string;
}

export interface Destination {
  /** From the URL itself to where it ends. */
  readonly hops: readonly Hop[];
  /** Set if it comes back to a URL, or goes on past the limit. */
  readonly endless: boolean;
  readonly verdict: 'works' | 'broken' | 'unchecked';
}

/** Servers answer so to turn a crawler away, and the crawler itself may decline. Neither says that a link is broken. */
const NO_ANSWER = new Set(['401', '403', '407', '429', '999', 'robots', 'private-address', 'dead-host']);

function stateOfCheck({ outcome, location }: LinkCheck): PageState {
  return { outcome, location, broken: !NO_ANSWER.has(outcome) && !/^[23]\d\d$/.test(outcome) };
}

function verdictOf(state: PageState | undefined): Destination['verdict'] {
  if (state?.broken) return 'broken';
  return !state || NO_ANSWER.has(state.outcome) ? 'unchecked' : 'works';
}

export class Destinations {
  readonly rows: readonly SiteRow[];
  /** The time of the oldest check of a link that an answer has rested on. */
  oldestCheck = Infinity;
  readonly #tables: Tables;
  readonly #at: number | undefined;
  readonly #checks: LinkChecks;
  #hasChecks: boolean | undefined;
  /** By URL, which is how links name their targets. */
  readonly #places = new Map<string, number>();
  readonly #visitedHosts = new Map<string, boolean>();
  readonly #others = new Map<string, PageState | undefined>();

  constructor(tables: Tables, at: number | undefined, rows: readonly SiteRow[]) {
    this.rows = rows;
    this.#tables = tables;
    this.#at = at;
    this.#checks = new LinkChecks(tables);
  }

  /** Call it for each row before asking anything. */
  list(place: number): void {
    this.#places.set(urlOf((this.rows[place] as SiteRow).key), place);
  }

  /** A route that is not stored stands for the page without it. */
  placeOf(url: string): number | undefined {
    return this.#places.get(url) ?? (routeOf(url) ? this.#places.get(normaliseUrl(url)) : undefined);
  }

  /** The place of a URL of the site that answers for itself, as most do. It needs no following. */
  placeIfWorking(url: string): number | undefined {
    const place = this.placeOf(url);
    const row = place === undefined ? undefined : this.rows[place];
    return row && row.location === undefined && verdictOf(row) === 'works' ? place : undefined;
  }

  async follow(start: string): Promise<Destination> {
    const hops: Hop[] = [];
    for (let url = start; ; ) {
      const state = await this.#stateOf(url);
      const isRepeated = hops.some((hop) => hop.url === url);
      hops.push({ url, outcome: state?.outcome });
      if (state?.location === undefined) return { hops, endless: false, verdict: verdictOf(state) };
      if (isRepeated || hops.length > reportLimits.redirectHops) return { hops, endless: true, verdict: 'broken' };
      url = state.location;
    }
  }

  async #stateOf(url: string): Promise<PageState | undefined> {
    const place = this.placeOf(url);
    if (place !== undefined) return this.rows[place];
    if (this.#others.has(url)) return this.#others.get(url);
    const key = rowKey(url);
    this.#hasChecks ??= (await this.#checks.lastMinute(this.#at)) !== undefined;
    const isVisited = await this.#isVisited(hostKey(key));
    if (!isVisited && !this.#hasChecks) return undefined;
    const check = this.#hasChecks ? await this.#checks.latest(url, this.#at) : undefined;
    if (check) this.oldestCheck = Math.min(this.oldestCheck, check.timestamp);
    const state = check
      ? stateOfCheck(check.value)
      : isVisited
        ? await readState(this.#tables, key, this.#at)
        : undefined;
    if (this.#others.size >= reportLimits.otherPages / 2) this.#others.clear();
    this.#others.set(url, state);
    return state;
  }

  async #isVisited(host: string): Promise<boolean> {
    if (this.#visitedHosts.size > reportLimits.otherHosts) this.#visitedHosts.clear();
    if (!this.#visitedHosts.has(host))
      this.#visitedHosts.set(host, (await this.#tables.hosts.value(host, 'visited', '')) !== undefined);
    return this.#visitedHosts.get(host) as boolean;
  }
}
