import { NO_OUTLINKS, type Outlinks, withNoindexHeader } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { pageKey, rowKey, urlOf } from '@webtable/engine/web';
import { unlessLost } from '../../record/bodies.ts';
import { noindexHeaderOf } from '../../record/noindex-header.ts';
import { analyseVersion } from '../../record/sources.ts';
import type { Store } from '../../record/store.ts';
import { type Version, withTime } from '../../schema/model.ts';
import { type Area, inAreas } from '../../schema/site.ts';
import { hostKey } from '../../schema/tables.ts';
import { needsReading } from '../metadata.ts';
import { Pages } from '../pages.ts';
import type { Pace } from './background.ts';
import { type BrokenLink, BrokenLinkFinder, type Unchecked } from './broken-links.ts';
import { Destinations, type Hop } from './destinations.ts';
import { reportLimits } from './limits.ts';
import { type LinkPicture, PictureMaker } from './link-picture.ts';
import { PageAudit, type PageFindings, pathLength } from './page-audit.ts';
import { LinkGraph } from './page-rank.ts';
import { areasOfSite, sitesOf } from './ports.ts';
import { readSiteRows, removalTime, type SiteRow } from './site-rows.ts';

/** A page that had content and is gone. Its `links` come from any host. */
export interface RemovedPage extends Pick<BrokenLink, 'key' | 'outcome' | 'links'> {
  readonly removedAt: number;
}

export interface RedirectChain {
  readonly key: string;
  /** From the first redirect to where it ends. A URL that was never visited has no outcome. */
  readonly hops: readonly Hop[];
  /** Set if it comes back to a URL, or goes on past the limit. */
  readonly endless: boolean;
  readonly links: number;
}

interface Subject {
  readonly host: string;
  readonly areas: readonly Area[];
  readonly at: number | undefined;
  readonly rows: readonly SiteRow[];
}

/** Whether a page refreshes to another URL, and links to nothing else. */
function onlyForwards(url: string, { links, resources }: Outlinks): boolean {
  const target = resources.find(({ role }) => role === 'refresh')?.url;
  return target !== undefined && target !== url && links.every(({ to }) => to === target);
}

/** Reads the pages and links of a site's rows. `readPages` comes first, since the rest use what it found. */
class SiteSurvey {
  readonly #store: Store;
  readonly #host: string;
  readonly #areas: readonly Area[];
  readonly #at: number | undefined;
  readonly #pace: Pace;
  readonly #rows: readonly SiteRow[];
  readonly #destinations: Destinations;
  /** Each row's section of the picture. */
  readonly #sections: Int8Array;
  readonly picture: PictureMaker;
  readonly graph: LinkGraph;
  readonly finder: BrokenLinkFinder;
  readonly audit: PageAudit;
  readonly links = { within: 0, outgoing: 0, incoming: 0 };
  unread = 0;

  constructor(store: Store, { host, areas, at, rows }: Subject, pace: Pace) {
    this.#store = store;
    this.#host = host;
    this.#areas = areas;
    this.#at = at;
    this.#rows = rows;
    this.#pace = pace;
    this.#destinations = new Destinations(store.tables, at, rows);
    this.#sections = new Int8Array(rows.length);
    this.picture = new PictureMaker(rows.filter(({ readable }) => readable).map(({ key }) => key));
    this.graph = new LinkGraph(rows.length);
    this.finder = new BrokenLinkFinder(this.#destinations, new Pages(store), at, pace);
    this.audit = new PageAudit(rows);
  }

  async readPages(): Promise<void> {
    const [rows, destinations] = [this.#rows, this.#destinations];
    for (const [place, { key, readable }] of rows.entries()) {
      destinations.list(place);
      this.#sections[place] = readable ? this.picture.sectionOf(key) : -1;
      await this.#pace();
    }
    const { pages } = this.#store.tables;
    const failedRedirects = new Map<number, string>();
    for await (const row of pages.scan({ ranges: this.#areas, families: ['version', 'outlinks'], at: this.#at })) {
      const url = urlOf(row.key);
      const [from, [cell]] = [destinations.placeOf(url), row.versions('version', '')];
      if (from === undefined || !cell) continue;
      const target = destinations.placeOf(rows[from]?.location ?? '');
      if (target !== undefined) this.graph.add(from, [target]);
      if (cell.value.location && !rows[from]?.location) failedRedirects.set(from, cell.value.location);
      if (isSuccess(cell.value.status))
        await this.#readPage(from, url, withTime(cell), row.value('outlinks', '') ?? NO_OUTLINKS);
      await this.#pace(0.2 + (0.4 * from) / rows.length);
    }
    for (const [from, location] of failedRedirects)
      if (rows[from]?.links) this.#reach(from, (await destinations.follow(location)).hops.at(-1)?.url);
  }

  async #readPage(from: number, url: string, version: Version, stored: Outlinks): Promise<void> {
    const { key, readable } = this.#rows[from] as SiteRow;
    const read = needsReading(version)
      ? await unlessLost(analyseVersion(this.#store, key, version))
      : { metadata: version.metadata, outlinks: stored };
    if (!read) this.unread++;
    if (readable) {
      const hasHeader = await noindexHeaderOf(this.#store.tables, key, version, this.#at);
      if (version.kind === 'html')
        this.audit.addPage(
          from,
          url,
          version.title,
          withNoindexHeader(read?.metadata, hasHeader),
          onlyForwards(url, stored),
        );
      else if (hasHeader) this.audit.addUnindexedFile(from);
      await this.#followLinks(from, stored.links);
    }
    const { resources, fragments } = read?.outlinks ?? stored;
    for (const { url: to, role } of resources)
      this.#reach(from, this.#destinations.placeIfWorking(to) ?? (await this.finder.add(from, to, role)));
    if (fragments) await this.finder.addFragments(from, url, fragments);
  }

  async #followLinks(from: number, links: Outlinks['links']): Promise<void> {
    const [destinations, section, ranked] = [this.#destinations, this.#sections[from] as number, [] as number[]];
    for (const { to, rel } of links) {
      const working = destinations.placeIfWorking(to);
      this.#reach(from, working ?? (await this.finder.add(from, to)));
      const place = working ?? destinations.placeOf(to);
      if (place === undefined) this.#leave(rowKey(to), section);
      if (place === undefined || place === from) continue;
      const row = this.#rows[place] as SiteRow;
      row.links++;
      this.links.within++;
      if (row.readable) this.picture.addWithin(section, this.#sections[place] as number);
      if (!rel?.includes('nofollow')) ranked.push(place);
    }
    this.graph.add(from, ranked);
  }

  /** `end` is a place or a URL. */
  #reach(from: number, end: number | string | undefined): void {
    const place = typeof end === 'string' ? this.#destinations.placeOf(end) : end;
    if (place !== undefined && place !== from) this.audit.reach(place);
  }

  /** Counts a link to a URL that is not among the site's rows. */
  #leave(key: string, section: number): void {
    if (inAreas(this.#areas, key)) return;
    this.links.outgoing++;
    this.picture.addOutgoing(section, hostKey(key));
  }

  async countIncoming(): Promise<void> {
    const { db, pages, hosts } = this.#store.tables;
    const hasOtherHosts = (await hosts.keys({ families: ['visited'], limit: 2 }).toArray()).length > 1;
    if (!hasOtherHosts && (await sitesOf(this.#store.tables, this.#host)).length < 2) return;
    const filter = { qualifier: (key: unknown) => !inAreas(this.#areas, key as string) };
    for (let start = 0; start < this.#rows.length; start += reportLimits.snapshotRows) {
      using snapshot = db.snapshot();
      const reader = snapshot.of(pages);
      for (const row of this.#rows.slice(start, start + reportLimits.snapshotRows)) {
        for await (const { qualifier, value } of reader.columns(row.key, 'anchor', { at: this.#at, filter })) {
          if (value === null) continue;
          row.linksFromOtherHosts++;
          this.links.incoming++;
          if (row.readable) this.picture.addIncoming(hostKey(qualifier), this.picture.sectionOf(row.key));
        }
        await this.#pace(0.6 + (0.35 * start) / this.#rows.length);
      }
    }
  }

  /** Visitors come to the seeds and the top page from outside, so no link need lead to them. */
  async failedStarts(): Promise<Hop[]> {
    const seeds = (await this.#store.sites.list()).map(({ seed }) => seed);
    const starts = new Set(seeds.filter((seed) => inAreas(this.#areas, pageKey(seed))));
    let top: SiteRow | undefined;
    // Of a path's two schemes, one that answers counts.
    for (const row of this.#rows)
      if (row.readable && (!top || (pathLength(row) - pathLength(top) || Number(row.broken) - Number(top.broken)) < 0))
        top = row;
    if (top) starts.add(urlOf(top.key));
    const failed: Hop[] = [];
    for (const url of starts) {
      const { hops, endless, verdict } = await this.#destinations.follow(url);
      if (verdict === 'broken') failed.push({ url, outcome: endless ? 'loop' : hops.at(-1)?.outcome });
    }
    return failed;
  }

  get oldestCheck(): number {
    return this.#destinations.oldestCheck;
  }

  async removed(): Promise<RemovedPage[]> {
    const found: RemovedPage[] = [];
    for (const { key, outcome, broken, links, linksFromOtherHosts } of this.#rows) {
      if (!broken || links + linksFromOtherHosts === 0) continue;
      const removedAt = await removalTime(this.#store.tables, key, this.#at);
      if (removedAt !== undefined) found.push({ key, outcome, removedAt, links: links + linksFromOtherHosts });
      await this.#pace();
    }
    return found.sort((a, b) => b.links - a.links);
  }

  async redirects(): Promise<RedirectChain[]> {
    const chains: RedirectChain[] = [];
    for (const { key, location, links } of this.#rows) {
      if (location === undefined) continue;
      const { hops, endless } = await this.#destinations.follow(urlOf(key));
      chains.push({ key, hops, endless, links });
      await this.#pace();
    }
    return chains.sort(
      (a, b) => Number(b.endless) - Number(a.endless) || b.hops.length - a.hops.length || b.links - a.links,
    );
  }
}

/** One site at one time. Each list has the most notable first. */
export interface SiteReport extends PageFindings {
  readonly rows: readonly SiteRow[];
  /** False if the host has more rows than a report covers. */
  readonly complete: boolean;
  readonly outcomes: readonly { readonly outcome: string; readonly urls: number }[];
  /** The pairs of pages with a link, within the site, from it to other hosts, and from them to it. */
  readonly links: { readonly within: number; readonly outgoing: number; readonly incoming: number };
  readonly broken: readonly BrokenLink[];
  readonly unchecked: Unchecked;
  /** Set if an outside link was last checked before the site's latest visit: the time of the oldest such check. */
  readonly oldCheckAt?: number;
  /** The pages whose latest visit failed. The report has what was stored of them before. */
  readonly failed: number;
  /** The site's seeds and its top page, if they lead to no page. Each has the outcome of the URL where it ends. */
  readonly failedStarts: readonly Hop[];
  /** The pages whose metadata and anchors are not known, because an earlier release stored them and their bodies are lost. */
  readonly unread: number;
  /** Set if the site has no page of its own, and redirects to a site that has been visited, as to its `www`. */
  readonly movedTo?: string;
  readonly removed: readonly RemovedPage[];
  readonly redirects: readonly RedirectChain[];
  /** Places in `rows`, and the PageRank of each row. A redirect passes its rank on, and a `nofollow` link does not. */
  readonly ranked: readonly number[];
  readonly ranks: Float64Array;
  /** Set if the ranks come from a sample of the links. */
  readonly sampled: boolean;
  readonly picture: LinkPicture;
}

function movedTo(areas: readonly Area[], redirects: readonly RedirectChain[]): string | undefined {
  const ends = redirects.map(({ hops }) => hops.at(-1) as Hop);
  const end = ends.find(({ url, outcome }) => isSuccess(Number(outcome)) && !inAreas(areas, rowKey(url)));
  return end && new URL(end.url).host;
}

/** Reads every row of a site, given as `name` or `name:port`. */
export async function surveySite(store: Store, host: string, at: number | undefined, pace: Pace): Promise<SiteReport> {
  const { tables } = store;
  const areas = await areasOfSite(tables, host);
  const expected = (await tables.hosts.value(hostKey(rowKey(`https://${host}/`)), 'count', 'pages')) || 1;
  const { rows, complete, visitedAt } = await readSiteRows(tables, areas, at, (count) =>
    pace(0.2 * Math.min(1, count / expected)),
  );
  const readable = rows.flatMap((row, place) => (row.readable ? [place] : []));
  const survey = new SiteSurvey(store, { host, areas, at, rows }, pace);
  await survey.readPages();
  const broken = await survey.finder.finish();
  await survey.countIncoming();
  const ranks = await survey.graph.rank(pace);
  const redirects = await survey.redirects();
  const counts = new Map<string, number>();
  for (const { outcome } of rows) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
  return {
    rows,
    complete,
    outcomes: [...counts]
      .map(([outcome, urls]) => ({ outcome, urls }))
      .sort((a, b) => (a.outcome < b.outcome ? -1 : 1)),
    links: survey.links,
    broken,
    unchecked: survey.finder.unchecked,
    oldCheckAt: survey.oldestCheck < visitedAt ? survey.oldestCheck : undefined,
    failed: rows.filter((row) => row.readable && !isSuccess(Number(row.outcome))).length,
    failedStarts: await survey.failedStarts(),
    unread: survey.unread,
    movedTo: readable.length === 0 ? movedTo(areas, redirects) : undefined,
    removed: await survey.removed(),
    redirects,
    ...survey.audit.finish(),
    ranked: readable.sort((a, b) => (ranks[b] as number) - (ranks[a] as number)),
    ranks,
    sampled: survey.graph.sampled,
    picture: survey.picture.finish(),
  };
}
