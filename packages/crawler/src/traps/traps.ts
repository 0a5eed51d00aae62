// A trap is a site making up URLs without end. What gives it away is not their number, but that they lead from one
// page with nothing new on it to another.
import type { Schema, Table } from '@webtable/engine';
import { pageKey } from '@webtable/engine/web';
import type { Recorded } from '@webtable/history';
import { BoundedCache } from '../bounded-cache.ts';
import type { TrapReason } from '../events.ts';
import { limits } from '../limits.ts';
import { domainOf, isDocument } from '../sites/scope.ts';
import { DepthProbes, shapeOf } from './depth-probes.ts';
import { Novelty, type Verdict } from './novelty.ts';

/** A row for each page that added nothing to its site when it last changed. */
export const VERDICTS = {
  verdict: { value: 'text', keep: { versions: 1 }, compression: 'deflate', blockBytes: 16 * 1024 },
} as const satisfies Schema;
export type VerdictTable = Table<typeof VERDICTS>;

/** How the table spells each verdict. */
const STORED = { 'no-new-content': 'barren', duplicate: 'duplicate' } as const;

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
  readonly #verdicts: VerdictTable;
  readonly #novelty = new Novelty();
  readonly #shapes = new BoundedCache<true>(limits.seenCacheBytes / 4);
  readonly #spent = new BoundedCache<number>(100_000);
  /** Pages come in runs from one origin. */
  #last = { root: '/', domain: '' };

  constructor(verdicts: VerdictTable) {
    this.#verdicts = verdicts;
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
    const key = pageKey(url);
    const old = outcome === 'new' ? undefined : await this.#verdicts.value(key, 'verdict', '');
    if (!text && (!version || old === STORED['no-new-content'])) return 'no-new-content';
    if (!text) return old ? 'duplicate' : 'new-content';
    if (version?.kind === 'document' || version?.kind === 'asset') return 'new-content';
    const files = [
      ...outlinks.resources.flatMap((each) => (each.role === 'asset' ? [each.url] : [])),
      ...outlinks.links.map(({ to }) => to).filter(isDocument),
    ];
    const verdict = this.#novelty.judge(
      this.#domainOf(url),
      wholeText === undefined ? text : Buffer.from(wholeText),
      files.filter((file) => !file.includes('?')),
    );
    if (verdict !== 'new-content') await this.#verdicts.put(key, { verdict: { '': STORED[verdict] } });
    else if (old) await this.#verdicts.delete(key);
    return verdict;
  }

  #domainOf(url: string): string {
    if (!url.startsWith(this.#last.root)) {
      const { origin, hostname } = new URL(url);
      this.#last = { root: `${origin}/`, domain: domainOf(hostname) };
    }
    return this.#last.domain;
  }

  /** What trap a link may be part of, given the verdict on its page and the `chain` of pages in a row with no new content that ends there. */
  suspicion(url: string, verdict: Verdict, chain: number): TrapReason | undefined {
    if (chain < 2) return undefined;
    const { host, pathname, search: query, hash } = new URL(url);
    const search = query + hash;
    if (CALENDAR.test(pathname + search)) return 'endless-chain';
    if (/[&,;|]/.test(search)) return 'parameter-explosion';
    if (verdict === 'duplicate') return 'duplicate-pages';
    if (chain >= limits.suspectChain) return 'endless-chain';
    // Numbered pages share a few shapes, however many they are. Filters in a path make a new shape for each mix.
    const shape = shapeOf(host + pathname + search);
    if (this.#shapes.get(shape)) return chain >= limits.numberedChain ? 'endless-numbers' : undefined;
    this.#shapes.set(shape, true, 100 + shape.length);
    return 'parameter-explosion';
  }

  /** Whether suspect pages near this one have had no new content too often to try another. */
  isSpent(url: string): boolean {
    const [domain, section] = placesOf(url).map((place) => this.#spent.get(place) ?? 0) as [number, number];
    return domain >= limits.suspectsPerDomain || section >= limits.suspectsPerSection;
  }

  /** Notes a suspect page that had no new content. */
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
