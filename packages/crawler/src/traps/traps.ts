// A trap is a site making up URLs without end. What gives it away is not their number, but that they lead from one
// page with nothing new on it to another.
import { rowKey } from '@webtable/engine/web';
import type { Recorded } from '@webtable/history';
import { BoundedCache } from '../bounded-cache.ts';
import type { TrapReason } from '../events.ts';
import type { CrawlTables } from '../frontier/tables.ts';
import { limits } from '../limits.ts';
import { domainOf } from '../sites/scope.ts';
import { DepthProbes } from './depth-probes.ts';
import { isDocument } from './documents.ts';
import { Novelty, type Verdict } from './novelty.ts';
import { shapeOf } from './shapes.ts';

const CALENDAR =
  /calend|kalend|agenda|[?&;](?:date|day|week|month|year|ym)=|\b(?:1[89]|2\d)\d\d(?:[-/][01]?\d|(?:0[1-9]|1[0-2])[0-3]\d)\b/i;

const DEEP = new RegExp(`^(?:[^/?&]*[/?&]){${limits.segmentRepeats + 2}}`);

/** Whether the URL alone shows a relative link or a parameter being added to itself again and again. */
export function repeatsItself(url: string): boolean {
  if (!DEEP.test(url)) return false;
  const parts = url.split(/[/?&]/).slice(3);

  const counts = new Map<string, number>();
  for (const part of parts) if (/\D/.test(part)) counts.set(part, (counts.get(part) ?? 0) + 1);
  return (
    Math.max(0, ...counts.values()) >= limits.segmentRepeats ||
    (url.split('?', 1)[0] as string).split('/').length - 3 > limits.pathSegments
  );
}

export class Traps {
  readonly probes = new DepthProbes();
  readonly #marks: CrawlTables['verdicts'];
  readonly #novelty = new Novelty();
  readonly #shapes = new BoundedCache<true>(limits.seenCacheBytes / 4);
  readonly #spent = new BoundedCache<number>(100_000);
  /** Pages come in runs from one origin. */
  #last = { root: '/', domain: '' };

  constructor(marks: CrawlTables['verdicts']) {
    this.#marks = marks;
  }

  /** A page is judged when it has a new version. Otherwise its last verdict stands, so a revisit need not read it. */
  async judge({
    url,
    outcome,
    text,
    wholeText,
    outlinks,
    version,
  }: Omit<Recorded, 'time' | 'visit'>): Promise<Verdict> {
    const key = rowKey(url);
    const old = outcome === 'new' ? undefined : ((await this.#marks.value(key, 'verdict', '')) as Verdict | undefined);
    if (!text) return version ? (old ?? 'fertile') : 'barren';
    if (version?.kind === 'document' || version?.kind === 'asset') return 'fertile';
    const files = [
      ...outlinks.resources.flatMap((each) => (each.role === 'asset' ? [each.url] : [])),
      ...outlinks.links.map(({ to }) => to).filter(isDocument),
    ];
    const verdict = this.#novelty.judge(
      this.#domainOf(url),
      wholeText === undefined ? text : Buffer.from(wholeText),
      files.filter((file) => !file.includes('?')),
    );
    if (verdict !== 'fertile') await this.#marks.put(key, { verdict: { '': verdict } });
    else if (old) await this.#marks.delete(key);
    return verdict;
  }

  #domainOf(url: string): string {
    if (!url.startsWith(this.#last.root)) {
      const { origin, hostname } = new URL(url);
      this.#last = { root: `${origin}/`, domain: domainOf(hostname) };
    }
    return this.#last.domain;
  }

  /** What trap a link may be part of, given the verdict on its page and how many barren pages in a row end there. */
  suspicion(url: string, verdict: Verdict, barren: number): TrapReason | undefined {
    if (barren < 2) return undefined;
    const { host, pathname, search } = new URL(url);
    if (CALENDAR.test(pathname + search)) return 'endless-chain';
    if (/[&,;|]/.test(search)) return 'parameter-explosion';
    if (verdict === 'duplicate') return 'duplicate-pages';
    if (barren >= limits.suspectChain) return 'endless-chain';
    // Numbered pages share a few shapes, however many they are. Filters in a path make a new shape for each mix.
    const shape = shapeOf(host + pathname + search);
    if (this.#shapes.get(shape)) return barren >= limits.numberedChain ? 'endless-numbers' : undefined;
    this.#shapes.set(shape, true, 100 + shape.length);
    return 'parameter-explosion';
  }

  /** Whether suspect pages near this one have proved barren too often to try another. */
  isSpent(url: string): boolean {
    const [domain, section] = placesOf(url).map((place) => this.#spent.get(place) ?? 0) as [number, number];
    return domain >= limits.suspectsPerDomain || section >= limits.suspectsPerSection;
  }

  /** Notes a suspect page that proved barren. */
  spend(url: string, reason: TrapReason): void {
    const cost = reason === 'endless-numbers' ? limits.suspectsPerSection / limits.numberedPerSection : 1;
    for (const place of placesOf(url)) this.#spent.set(place, (this.#spent.get(place) ?? 0) + cost);
  }
}

function placesOf(url: string): [domain: string, section: string] {
  const { hostname, pathname } = new URL(url);
  const domain = domainOf(hostname);
  return [domain, `${domain}/${shapeOf((pathname.split('/', 2)[1] as string).slice(0, 100))}`];
}
