import { checkRequest } from '@webtable/crawler';
import { WebtableError } from '@webtable/engine';
import type { History } from '@webtable/history';
import {
  type CommandName,
  type CrawlInput,
  type InputOf,
  type Progress,
  type Schedules,
  Service,
} from '@webtable/service';

/** Runs the service's commands for requests, which are answered as soon as the work has been accepted. */
export class Runner {
  readonly service: Service;
  /** Set for a database of made-up sites that will be thrown away. */
  readonly demo: boolean;
  schedules: Schedules | undefined;
  deliveries: Schedules | undefined;
  /** Why the latest work that went on after its request ended badly, if it did. */
  failure: string | undefined;

  /** How many times a command has ended, or a crawl begun or ended. */
  changes = 0;

  /** The seeds of each crawl that was started here and has not ended. */
  readonly #started = new Set<string>();
  #closing = false;

  constructor(location: string, demo = false) {
    this.service = new Service(location);
    this.demo = demo;
    this.service.on('change', (job) => {
      this.changes++;
      // A crawl that is stopped leaves the feed and the search index behind what it has stored.
      if (job.isCrawl && job.signal.aborted && !this.#closing && !this.service.jobs.includes(job))
        this.#updateDerived();
    });
  }

  /** Whether anything is being written by or for this process. */
  get busy(): boolean {
    return this.service.jobs.length > 0;
  }

  /** The crawls under way, oldest first. */
  get crawls(): Progress[] {
    return this.service.jobs.flatMap(({ progress }) => progress ?? []);
  }

  /** The first of `crawls`. */
  get progress(): Progress | undefined {
    return this.crawls[0];
  }

  /** Resolves once the crawl has begun. Throws `LOCKED` if the same one is under way. */
  async start(request: CrawlInput): Promise<void> {
    checkRequest(request);
    const seeds = request.seeds ?? request.sites ?? [];
    const name = seeds.toSorted().join(' ');
    if (this.#started.has(name) || this.service.jobs.some((job) => job.progress && job.isOf(seeds)))
      throw new WebtableError('LOCKED', 'A crawl of these seeds is under way. Wait for it, or stop it.');
    this.#started.add(name);
    await this.accept('crawl', request, () => this.#started.delete(name));
  }

  /** Stops the crawl with this id, or all of them. */
  stop(id?: number): void {
    for (const job of this.service.jobs) if (id === undefined ? job.isCrawl : job.progress?.id === id) job.stop();
  }

  /** Resolves once a crawl has begun or settings are saved, and throws any error up to then. A later one is kept in `failure`. */
  accept<Name extends CommandName>(name: Name, input: InputOf<Name>, onEnd?: () => void): Promise<void> {
    return new Promise((resolve, reject) => {
      let accepted = false;
      this.service
        .run(name, input, {
          patient: false,
          onEvent: (event) => {
            if (event.type === 'failure') this.failure = event.message;
            const waits = name === 'crawl' && event.type === 'warning';
            if (accepted || !(event.type === 'start' || event.type === 'saved' || waits)) return;
            [accepted, this.failure] = [true, undefined];
            resolve();
          },
        })
        .catch((error: Error) => {
          if (accepted) this.failure = error.message;
          else reject(error);
        })
        .finally(onEnd);
    });
  }

  /** @deprecated Use `accept('editSite', …)`, which also works while another process writes. */
  async edit(change: (history: History) => Promise<unknown>): Promise<void> {
    await this.service.withHistory(change);
    this.#updateDerived();
  }

  async close(): Promise<void> {
    this.#closing = true;
    await Promise.all([this.schedules?.stop(), this.deliveries?.stop(), this.service.close()]);
  }

  #updateDerived(): void {
    this.accept('updateDerived', {}).catch(({ message }: Error) => {
      this.failure = message;
    });
  }
}
