import { hasFragment, isSameSite, type Outlinks } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { pageKey, urlOf } from '@webtable/engine/web';
import { unlessLost } from '../../record/bodies.ts';
import type { Pages } from '../pages.ts';
import type { Pace } from './background.ts';
import type { Destinations, Hop } from './destinations.ts';
import { reportLimits } from './limits.ts';
import type { SiteRow } from './site-rows.ts';

/** A URL on any host that the site leads to, and that ends in a failure, in a loop or at a missing anchor. */
export interface BrokenLink {
  readonly key: string;
  /** That of the URL where it ends, or `loop`, or `no-anchor`. */
  readonly outcome: string;
  /** The site's pages that have it. */
  readonly links: number;
  /** How they have it, if not as a plain link. An asset is an image, a style, a script, a font or the like. */
  readonly kind?: 'asset' | 'frame' | 'refresh' | 'anchor';
  /** What the page lacks, for the kind `anchor`. */
  readonly fragment?: string;
  /** Set if it redirects: the URLs from this one to where it ends. */
  readonly hops?: readonly Hop[];
  /** With a `kind`, the places in `rows` of the pages that have it. `Reports.linkedFrom` has those of a plain link. */
  readonly sources?: readonly number[];
}

/** The URLs that the site leads to, and of which nothing is known. */
export interface Unchecked {
  readonly outside: number;
  readonly within: number;
  /** Set if there are more than a report counts. */
  readonly more: boolean;
}

type Found = Omit<BrokenLink, 'links' | 'sources'> & { links: number; sources?: number[] };

/** Takes each page's links and resources in turn, and keeps those that do not work. */
export class BrokenLinkFinder {
  readonly #destinations: Destinations;
  readonly #pages: Pages;
  readonly #at: number | undefined;
  readonly #pace: Pace;
  readonly #found = new Map<string, Found>();
  /** Each with the URL where it ends. */
  readonly #unchecked = new Map<string, string>();
  readonly unchecked = { outside: 0, within: 0, more: false };
  /** For each URL and each of its fragments, the places of the pages that link there. */
  readonly #waiting = new Map<string, Map<string, number[]>>();
  readonly #counts = { waiting: 0, sources: 0, fragments: 0, others: 0 };

  constructor(destinations: Destinations, pages: Pages, at: number | undefined, pace: Pace) {
    this.#destinations = destinations;
    this.#pages = pages;
    this.#at = at;
    this.#pace = pace;
  }

  /** Resolves to the URL where a link ends, whatever was found there. */
  async add(from: number, url: string, kind?: Exclude<BrokenLink['kind'], 'anchor'>): Promise<string> {
    const name = `${kind} ${url}`;
    const known = this.#found.get(name);
    if (known) this.#count(known, [from]);
    const knownEnd = known ? (known.hops?.at(-1)?.url ?? url) : this.#unchecked.get(url);
    if (knownEnd !== undefined) return knownEnd;
    const { hops, endless, verdict } = await this.#destinations.follow(url);
    const end = hops.at(-1) as Hop;
    await this.#pace();
    if (verdict === 'works') return end.url;
    if (
      verdict === 'unchecked' ||
      (this.#destinations.placeOf(url) === undefined && ++this.#counts.others > reportLimits.otherPages)
    ) {
      this.#skip(from, url, end.url);
      return end.url;
    }
    const outcome = endless ? 'loop' : (end.outcome as string);
    const details = { ...(kind && { kind, sources: [] }), ...(hops.length > 1 && { hops }) };
    const found = { key: pageKey(url), outcome, links: 0, ...details };
    this.#found.set(name, found);
    this.#count(found, [from]);
    return end.url;
  }

  async addFragments(from: number, page: string, fragments: Outlinks['fragments'] = {}): Promise<void> {
    for (const [url, names] of Object.entries(fragments)) {
      if (url === page) {
        for (const name of names) this.#missAnchor(url, name, [from]);
        continue;
      }
      const waiting = this.#waiting.get(url) ?? new Map<string, number[]>();
      this.#waiting.set(url, waiting);
      for (const name of names) if (!waiting.get(name)?.push(from)) waiting.set(name, [from]);
      this.#counts.waiting += names.length;
    }
    if (this.#counts.waiting >= reportLimits.waitingFragments) await this.#findAnchors();
  }

  /** Those on the most pages come first. */
  async finish(): Promise<BrokenLink[]> {
    await this.#findAnchors();
    const found = [...this.#found.values()];
    for (const { sources } of found) sources?.sort((a, b) => a - b);
    const isOther = ({ key }: Found): number => Number(this.#destinations.placeOf(urlOf(key)) === undefined);
    const ordered = found.map((link) => ({ link, isOther: isOther(link) }));
    ordered.sort(
      ({ link: a, isOther: x }, { link: b, isOther: y }) =>
        b.links - a.links || x - y || Number(a.key > b.key) - Number(a.key < b.key),
    );
    return ordered.map(({ link }) => link);
  }

  #count(found: Found, sources: readonly number[]): void {
    found.links += sources.length;
    for (const place of found.sources ? sources : [])
      if (this.#counts.sources++ < reportLimits.namedSources || found.sources?.length === 0) found.sources?.push(place);
  }

  #skip(from: number, url: string, end: string): void {
    if (this.#unchecked.has(url)) return;
    if (this.#unchecked.size >= reportLimits.otherPages) this.unchecked.more = true;
    else {
      this.#unchecked.set(url, end);
      this.unchecked[isSameSite(end, urlOf((this.#destinations.rows[from] as SiteRow).key)) ? 'within' : 'outside']++;
    }
  }

  #missAnchor(url: string, fragment: string, sources: readonly number[]): void {
    const name = `anchor ${url}#${fragment}`;
    if (!this.#found.has(name) && ++this.#counts.fragments > reportLimits.missingFragments) {
      this.unchecked.more = true;
      return;
    }
    const found = this.#found.get(name) ?? {
      key: pageKey(url),
      outcome: 'no-anchor',
      links: 0,
      kind: 'anchor',
      fragment,
      sources: [],
    };
    this.#found.set(name, found);
    this.#count(found, sources);
  }

  async #findAnchors(): Promise<void> {
    // In row order, since neighbouring bodies are stored together.
    for (const url of [...this.#waiting.keys()].sort()) {
      const ids = await this.#idsAt(url);
      for (const [fragment, sources] of this.#waiting.get(url) ?? []) {
        if (ids === 'lost') this.#skip(sources[0] as number, `${url}#${fragment}`, url);
        else if (ids && !hasFragment(ids, fragment)) this.#missAnchor(url, fragment, sources);
      }
      await this.#pace();
    }
    this.#waiting.clear();
    this.#counts.waiting = 0;
  }

  /** Undefined unless the URL leads to a stored HTML page. A link that is broken or unchecked is reported as that. */
  async #idsAt(url: string): Promise<ReadonlySet<string> | 'lost' | undefined> {
    const { hops, verdict } = await this.#destinations.follow(url);
    const end = (hops.at(-1) as Hop).url;
    const version = verdict === 'works' ? await this.#pages.version(end, this.#at) : undefined;
    if (version?.kind !== 'html' || !isSuccess(version.status)) return undefined;
    const analysis = await unlessLost(this.#pages.read(end, version));
    return analysis ? analysis.ids && new Set(analysis.ids) : 'lost';
  }
}
