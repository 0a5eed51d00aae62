import { rowKey, urlOf } from '@webtable/engine/web';
import { hostKey, rangesOfHost, type Tables } from '../../schema/tables.ts';
import type { Pace } from './background.ts';
import { reportLimits } from './limits.ts';
import { type LinkPicture, PictureMaker } from './link-picture.ts';
import { LinkGraph } from './page-rank.ts';
import { type PageState, readSiteRows, readState, removalTime, type SiteRow } from './site-rows.ts';

/** A URL on any host that the site links to, and whose latest visit failed or found it gone. */
export interface BrokenLink {
  readonly key: string;
  readonly outcome: string;
  /** The site's pages that link to it. */
  readonly links: number;
}

/** A page that had content and is gone. Its `links` come from any host. */
export interface RemovedPage extends BrokenLink {
  readonly removedAt: number;
}

export interface RedirectChain {
  readonly key: string;
  /** From the first redirect to where it ends. A URL that was never visited has no outcome. */
  readonly hops: readonly { readonly url: string; readonly outcome?: string }[];
  /** Set if it comes back to a URL, or goes on past the limit. */
  readonly endless: boolean;
  readonly links: number;
}

type OtherPage = PageState & { links: number };

/** Counts the links of a site's rows. `followLinks` comes first, since the rest use what it found. */
class SiteSurvey {
  readonly #tables: Tables;
  readonly #host: string;
  readonly #at: number | undefined;
  readonly #pace: Pace;
  readonly #rows: readonly SiteRow[];
  /** By URL, which is how links name their targets. */
  readonly #places = new Map<string, number>();
  readonly #visitedHosts = new Map<string, boolean>();
  readonly #others = new Map<string, OtherPage | undefined>();
  readonly links = { within: 0, outgoing: 0, incoming: 0 };

  constructor(tables: Tables, host: string, at: number | undefined, rows: readonly SiteRow[], pace: Pace) {
    this.#tables = tables;
    this.#host = host;
    this.#at = at;
    this.#rows = rows;
    this.#pace = pace;
  }

  async followLinks(picture: PictureMaker, graph: LinkGraph): Promise<void> {
    const rows = this.#rows;
    const sections = new Int8Array(rows.length);
    for (const [place, { key, readable }] of rows.entries()) {
      this.#places.set(urlOf(key), place);
      sections[place] = readable ? picture.sectionOf(key) : -1;
      await this.#pace();
    }
    const scan = this.#tables.pages.scan({ ranges: rangesOfHost(this.#host), families: ['outlinks'], at: this.#at });
    let next = 0;
    const passRedirects = (until: number): void => {
      for (; next < until; next++) {
        const target = this.#places.get(rows[next]?.location ?? '');
        if (target !== undefined) graph.add(next, [target]);
      }
    };
    for await (const row of scan) {
      const from = this.#places.get(urlOf(row.key));
      if (from === undefined || !rows[from]?.readable) continue;
      const [section, ranked] = [sections[from] as number, [] as number[]];
      for (const { to, rel } of row.value('outlinks', '')?.links ?? []) {
        const place = this.#places.get(to);
        if (place === undefined) await this.#leave(rowKey(to), section, picture);
        if (place === undefined || place === from) continue;
        (rows[place] as SiteRow).links++;
        this.links.within++;
        if (rows[place]?.readable) picture.addWithin(section, sections[place] as number);
        if (!rel?.includes('nofollow')) ranked.push(place);
      }
      passRedirects(from);
      graph.add(from, ranked);
      await this.#pace(0.2 + (0.4 * from) / rows.length);
    }
    passRedirects(rows.length);
  }

  async countIncoming(picture: PictureMaker): Promise<void> {
    const { db, pages, hosts } = this.#tables;
    if ((await hosts.keys({ families: ['visited'], limit: 2 }).toArray()).length < 2) return;
    const [plain, other] = [`${this.#host}/`, `${this.#host}:`];
    const filter = {
      qualifier: (key: unknown) => !(key as string).startsWith(plain) && !(key as string).startsWith(other),
    };
    for (let start = 0; start < this.#rows.length; start += reportLimits.snapshotRows) {
      using snapshot = db.snapshot();
      const reader = snapshot.of(pages);
      for (const row of this.#rows.slice(start, start + reportLimits.snapshotRows)) {
        for await (const { qualifier, value } of reader.columns(row.key, 'anchor', { at: this.#at, filter })) {
          if (value === null) continue;
          row.linksFromOtherHosts++;
          this.links.incoming++;
          if (row.readable) picture.addIncoming(hostKey(qualifier), picture.sectionOf(row.key));
        }
        await this.#pace(0.6 + (0.35 * start) / this.#rows.length);
      }
    }
  }

  broken(): BrokenLink[] {
    const others = [...this.#others].flatMap(([key, page]) => (page?.broken ? [{ key, ...page }] : []));
    return [...this.#rows.filter(({ broken }) => broken), ...others]
      .flatMap(({ key, outcome, links }) => (links > 0 ? [{ key, outcome, links }] : []))
      .sort((a, b) => b.links - a.links);
  }

  async removed(): Promise<RemovedPage[]> {
    const found: RemovedPage[] = [];
    for (const { key, outcome, broken, links, linksFromOtherHosts } of this.#rows) {
      if (!broken || links + linksFromOtherHosts === 0) continue;
      const removedAt = await removalTime(this.#tables, key, this.#at);
      if (removedAt !== undefined) found.push({ key, outcome, removedAt, links: links + linksFromOtherHosts });
      await this.#pace();
    }
    return found.sort((a, b) => b.links - a.links);
  }

  async redirects(): Promise<RedirectChain[]> {
    const chains: RedirectChain[] = [];
    for (const { key, outcome, location, links } of this.#rows) {
      if (location === undefined) continue;
      const hops: { url: string; outcome?: string }[] = [{ url: urlOf(key), outcome }];
      let [next, endless]: [string | undefined, boolean] = [location, false];
      while (next !== undefined && !endless) {
        const url: string = next;
        const state: PageState | undefined =
          this.#rows[this.#places.get(url) ?? -1] ?? (await readState(this.#tables, rowKey(url), this.#at));
        next = state?.location;
        endless =
          hops.some((hop) => hop.url === url) || (next !== undefined && hops.length >= reportLimits.redirectHops);
        hops.push({ url, outcome: state?.outcome });
      }
      chains.push({ key, hops, endless, links });
      await this.#pace();
    }
    return chains.sort(
      (a, b) => Number(b.endless) - Number(a.endless) || b.hops.length - a.hops.length || b.links - a.links,
    );
  }

  /** Counts a link to a URL that is not among the site's rows. */
  async #leave(key: string, section: number, picture: PictureMaker): Promise<void> {
    const host = hostKey(key);
    await this.#pace();
    if (host === this.#host) return;
    this.links.outgoing++;
    picture.addOutgoing(section, host);
    if (this.#visitedHosts.size > reportLimits.otherHosts) this.#visitedHosts.clear();
    if (!this.#visitedHosts.has(host))
      this.#visitedHosts.set(host, (await this.#tables.hosts.value(host, 'visited', '')) !== undefined);
    if (!this.#visitedHosts.get(host)) return;
    let page = this.#others.get(key);
    if (!this.#others.has(key)) {
      const state = await readState(this.#tables, key, this.#at);
      page = state?.broken ? { ...state, links: 0 } : undefined;
      // Half of the room is kept for broken pages. The others are only remembered to save reading them again.
      if (this.#others.size < reportLimits.otherPages / (page ? 1 : 2)) this.#others.set(key, page);
    }
    if (page) page.links++;
  }
}

/** One host at one time. Each list has the most notable first. */
export interface SiteReport {
  readonly rows: readonly SiteRow[];
  /** False if the host has more rows than a report covers. */
  readonly complete: boolean;
  readonly outcomes: readonly { readonly outcome: string; readonly urls: number }[];
  /** The pairs of pages with a link, within the site, from it to other hosts, and from them to it. */
  readonly links: { readonly within: number; readonly outgoing: number; readonly incoming: number };
  readonly broken: readonly BrokenLink[];
  readonly removed: readonly RemovedPage[];
  readonly redirects: readonly RedirectChain[];
  /** Places in `rows`, and the PageRank of each row. A redirect passes its rank on, and a `nofollow` link does not. */
  readonly ranked: readonly number[];
  readonly ranks: Float64Array;
  /** Set if the ranks come from a sample of the links. */
  readonly sampled: boolean;
  readonly picture: LinkPicture;
}

/** Reads every row of a host, given by its reversed name. */
export async function surveySite(
  tables: Tables,
  host: string,
  at: number | undefined,
  pace: Pace,
): Promise<SiteReport> {
  const expected = (await tables.hosts.value(host, 'count', 'pages')) || 1;
  const { rows, complete } = await readSiteRows(tables, host, at, (count) => pace(0.2 * Math.min(1, count / expected)));
  const readable = rows.flatMap((row, place) => (row.readable ? [place] : []));
  const picture = new PictureMaker(readable.map((place) => (rows[place] as SiteRow).key));
  const graph = new LinkGraph(rows.length);
  const survey = new SiteSurvey(tables, host, at, rows, pace);
  await survey.followLinks(picture, graph);
  await survey.countIncoming(picture);
  const ranks = await graph.rank(pace);
  const counts = new Map<string, number>();
  for (const { outcome } of rows) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  return {
    rows,
    complete,
    outcomes: [...counts]
      .map(([outcome, urls]) => ({ outcome, urls }))
      .sort((a, b) => (a.outcome < b.outcome ? -1 : 1)),
    links: survey.links,
    broken: survey.broken(),
    removed: await survey.removed(),
    redirects: await survey.redirects(),
    ranked: readable.sort((a, b) => (ranks[b] as number) - (ranks[a] as number)),
    ranks,
    sampled: graph.sampled,
    picture: picture.finish(),
  };
}
