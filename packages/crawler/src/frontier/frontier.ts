// Invariants: only the holder of a host writes its queue and its seen URLs; others leave what they find in its inbox.
// A URL is queued once in a crawl, except to follow its links again from a lesser depth. It leaves the queue only in or
// after the batch that adds what it led to, so a crawl that is killed loses nothing.
import type { Page } from '@webtable/engine';
import { pageKey } from '@webtable/engine/web';
import { BoundedCache } from '../bounded-cache.ts';
import type { SkipReason } from '../events.ts';
import { limits } from '../limits.ts';
import type { Tally } from '../tally.ts';
import { GroupCommit } from './group-commit.ts';
import { HostQueue } from './host-queue.ts';
import type { Item, Offer, Queued, Seen } from './item.ts';
import type { Job } from './job.ts';
import type { CrawlTables } from './tables.ts';

export interface VisitEnd {
  /** What a visit led to, given the least depth at which its URL has been found. */
  readonly offers?: (depth: number) => Iterable<Offer>;
  /** A counter of the job to add one to. */
  readonly charge?: string;
}

export interface FrontierOptions {
  /** Keeps each URL's least depth, which costs a write for each page. */
  readonly tracksDepth: boolean;
  /** Holds only the hosts that it is told to adopt, in place of every host. */
  readonly shared: boolean;
  /** Whether URLs may be stored from before. */
  readonly resumed: boolean;
  /** Throws if this process has lost its hosts. */
  readonly checkLease: () => void;
}

const weightOf = (key: string): number => 200 + 2 * key.length;
/** Of a normalised URL. */
const hostOf = (url: string): string => url.split('/', 3)[2] as string;

/** The URLs that one crawl has seen and has still to visit, kept in the engine. */
export class Frontier {
  /** Called when a host that is held here has gained URLs. */
  onWork: (queue: HostQueue) => void = () => {};
  readonly queues = new Map<string, HostQueue>();
  readonly #tables: CrawlTables;
  readonly #job: Job;
  readonly #tally: Tally;
  readonly #options: FrontierOptions;
  readonly #writes: GroupCommit;
  readonly #seen = new BoundedCache<Seen>(limits.seenCacheBytes);
  /** Numbers each adoption of a host that is held now. */
  readonly #adoptionOf = new Map<string, number>();
  #adoptions = 0;
  /** Refusals are kept only to count each URL once, so one that returns after very long is counted again. */
  readonly #refused = new BoundedCache<SkipReason | 'accepted'>(limits.seenCacheBytes);
  /** The least depth at which each URL has been left in an inbox. */
  readonly #posted = new BoundedCache<number>(limits.seenCacheBytes);

  constructor(tables: CrawlTables, job: Job, tally: Tally, options: FrontierOptions) {
    this.#tables = tables;
    this.#job = job;
    this.#tally = tally;
    this.#options = options;
    this.#writes = new GroupCommit(tables.db, options.checkLease);
  }

  /** A page of the hosts that have cells in any of these families, whoever holds them. */
  hostsWith(families: readonly ('queue' | 'inbox')[], cursor?: string): Promise<Page<string>> {
    const { prefix } = this.#job;
    return this.#tables.frontier
      .keys({ prefix, families, cursor, limit: limits.hostsPerPoll })
      .map((row) => row.slice(prefix.length))
      .page();
  }

  /** Takes up a host with whatever is in its queue. */
  async adopt(host: string): Promise<void> {
    const queue = new HostQueue(this.#tables.frontier, this.#job.prefix + host, host);
    await queue.load();
    this.#tally.queued += queue.waiting;
    this.queues.set(host, queue);
    if (this.#options.shared && this.#options.tracksDepth) this.#adoptionOf.set(host, ++this.#adoptions);
    this.onWork(queue);
  }

  async adoptAll(): Promise<void> {
    let cursor: string | undefined;
    do {
      const page = await this.hostsWith(['queue'], cursor);
      for (const host of page.items) await this.adopt(host);
      cursor = page.cursor;
    } while (cursor !== undefined);
  }

  /** Lets go of a host none of whose URLs is being visited. */
  async drop(queue: HostQueue): Promise<void> {
    this.queues.delete(queue.host);
    this.#adoptionOf.delete(queue.host);
    await this.#writes.commit();
    this.#tally.queued -= queue.waiting;
  }

  /** Queues the new URLs among the first in a held host's inbox. */
  async collect(host: string): Promise<void> {
    const { frontier } = this.#tables;
    const row = this.#job.prefix + host;
    const entries = await frontier.columns(row, 'inbox', { limit: 10 * limits.offersPerBatch }).toArray();
    await this.#add(entries.map(({ qualifier: [, key], value }) => ({ item: value, key })));
    for (const { qualifier } of entries) this.#writes.batch.delete(frontier, row, { family: 'inbox', qualifier });
    await this.#writes.commit();
  }

  /** Whether offering this URL again is sure to change nothing, so that it need not even be admitted. */
  isQueued(url: string): boolean {
    return !this.#options.tracksDepth && this.#seen.get(url) !== undefined;
  }

  /** Whether the crawl has queued this URL. */
  async has(url: string): Promise<boolean> {
    return (this.#seen.get(url) ?? (await this.#stored(pageKey(url)))) !== undefined;
  }

  /** Queues those that are new and not refused, and counts the refused ones once each. */
  async offer(offers: Iterable<Offer>): Promise<void> {
    await this.#add(offers);
    await this.#writes.commit();
  }

  async finish(item: Queued, { offers, charge }: VisitEnd): Promise<void> {
    const { frontier } = this.#tables;
    let { depth } = item;
    if (this.#options.tracksDepth) {
      const key = pageKey(item.url);
      const cacheKey = this.#cacheKey(item);
      await this.#recall(key, cacheKey);
      depth = this.#seen.get(cacheKey)?.depth ?? depth;
      this.#mark(key, cacheKey, { depth, done: true });
    }
    await this.#add(offers?.(depth) ?? []);
    if (charge) this.#writes.batch.increment(frontier, this.#job.row, 'state', charge);
    this.#writes.batch.delete(frontier, this.#job.prefix + item.host, { family: 'queue', qualifier: item.number });
    this.#tally.queued--;
    await this.#writes.commit();
  }

  async #add(offers: Iterable<Offer>): Promise<void> {
    let unknown: Offer[] = [];
    let count = 0;
    const recall = async (): Promise<void> => {
      const cacheKeys = unknown.map(({ item }) => this.#holds(item.url) && this.#cacheKey(item));
      await Promise.all(unknown.map(({ key }, index) => cacheKeys[index] && this.#recall(key, cacheKeys[index])));
      for (const [index, offer] of unknown.entries())
        this.#consider(offer, cacheKeys[index] === this.#cacheKey(offer.item));
      unknown = [];
    };
    for (const offer of offers) {
      // Those that need no reading still wait for any before them that do, to keep the order of the page.
      if (unknown.length === 0 && this.#isKnown(offer)) this.#consider(offer, true);
      else unknown.push(offer);
      if (++count % limits.offersPerBatch > 0) continue;
      await recall();
      await this.#writes.commit();
    }
    if (unknown.length > 0) await recall();
  }

  /** Whether memory alone can tell if it has been queued. */
  #isKnown({ key, refused, item }: Offer): boolean {
    return (
      this.#seen.get(this.#cacheKey(item)) !== undefined ||
      this.#remembersAll() ||
      (refused !== undefined && this.#refused.get(key) !== undefined)
    );
  }

  #remembersAll(): boolean {
    return !this.#options.shared && !this.#options.resumed && !this.#seen.hasForgotten;
  }

  /** `recalled` says that if it has been queued, it is in memory. */
  #consider({ key, refused, item }: Offer, recalled: boolean): void {
    const cacheKey = this.#cacheKey(item);
    const seen = this.#seen.get(cacheKey);
    if (seen && (refused || !this.#options.tracksDepth || item.depth >= seen.depth)) return;
    const refusal = this.#refused.get(key);
    if (refused) {
      if (refusal || this.#posted.get(key) !== undefined) return;
      this.#refused.set(key, refused, weightOf(key));
      this.#tally.skipped(item.url, refused);
      return;
    }
    if (refusal && refusal !== 'accepted') {
      this.#refused.set(key, 'accepted', weightOf(key));
      this.#tally.unskipped(refusal);
    }
    if (!recalled || !this.#holds(item.url)) this.#post(key, item);
    else {
      this.#mark(key, cacheKey, { depth: item.depth });
      if (!seen || seen.done) this.#enqueue(seen ? { ...item, again: true } : item);
    }
  }

  #enqueue(item: Item): void {
    const { frontier, db } = this.#tables;
    const host = hostOf(item.url);
    const queue = this.queues.get(host) ?? new HostQueue(frontier, this.#job.prefix + host, host);
    this.queues.set(host, queue);
    const number = queue.nextNumber(db.timestamp(), item);
    this.#writes.batch.put(frontier, queue.row, { queue: [[number, item]] });
    this.#tally.queued++;
    this.#writes.afterwards(() => {
      queue.stored(item, number);
      this.onWork(queue);
    });
  }

  #post(key: string, item: Item): void {
    const posted = this.#posted.get(key);
    if (posted !== undefined && (!this.#options.tracksDepth || posted <= item.depth)) return;
    this.#posted.set(key, item.depth, weightOf(key));
    this.#writes.batch.put(this.#tables.frontier, this.#job.prefix + hostOf(item.url), {
      inbox: [[[item.depth, key], item]],
    });
  }

  #holds(url: string): boolean {
    return !this.#options.shared || this.queues.has(hostOf(url));
  }

  #stored(key: string): Promise<Seen | undefined> | undefined {
    return this.#remembersAll() ? undefined : this.#tables.frontier.value(this.#job.prefix + key, 'seen', '');
  }

  /** Where a URL is remembered. Other holders change its depth and finish it, so each adoption of its host starts afresh. */
  #cacheKey({ url }: Item): string {
    return this.#adoptionOf.size === 0 ? url : `${this.#adoptionOf.get(hostOf(url))} ${url}`;
  }

  async #recall(key: string, cacheKey: string): Promise<void> {
    const stored = this.#seen.get(cacheKey) ? undefined : await this.#stored(key);
    // What was marked during the read is newer.
    if (stored && !this.#seen.get(cacheKey)) this.#seen.set(cacheKey, stored, weightOf(key));
  }

  #mark(key: string, cacheKey: string, seen: Seen): void {
    this.#seen.set(cacheKey, seen, weightOf(key));
    this.#writes.batch.put(this.#tables.frontier, this.#job.prefix + key, { seen: { '': seen } });
  }
}
