import type { StoredPace, WorkerRegistry } from './worker-registry.ts';

/** Who holds each host. They are shared by every crawl of the database, so a host is never crawled by two processes at once. */
export class Leases {
  readonly #registry: WorkerRegistry;
  readonly #worker: string;

  constructor(registry: WorkerRegistry, worker: string) {
    this.#registry = registry;
    this.#worker = worker;
  }

  async holders(): Promise<Map<string, string>> {
    return new Map(
      await this.#registry.leases
        .scan({ families: ['holder'] })
        .map((row) => [row.key, row.value('holder', '') as string] as const)
        .toArray(),
    );
  }

  /** Takes a lease that is free, or that a worker who is dead or gone still holds. Resolves to whether it did. */
  async take(name: string, from: string | undefined): Promise<boolean> {
    const { leases } = this.#registry;
    // The delete lets the new cell show even if the last holder's clock was ahead.
    const mine = { delete: { family: 'holder' }, put: { holder: { '': this.#worker } } } as const;
    if (from === undefined)
      return !(await leases.checkAndMutate(name, { when: { family: 'holder' }, otherwise: mine }));
    return leases.checkAndMutate(name, { when: { family: 'holder', value: from }, matched: mine });
  }

  pace(host: string): Promise<StoredPace | undefined> {
    return this.#registry.leases.value(host, 'pace', '');
  }

  /** Replaces a host's pace, and with `release` lets go of the host too. Does nothing if it has passed to another. */
  async setPace(host: string, pace: StoredPace | undefined, { release = false } = {}): Promise<void> {
    await this.#registry.leases.checkAndMutate(host, {
      when: { family: 'holder', value: this.#worker },
      matched: { delete: release ? 'row' : { family: 'pace' }, put: pace && { pace: { '': pace } } },
    });
  }

  /** Leaves its pace as it is. Does nothing if it has passed to another. */
  async release(name: string, holder: string = this.#worker): Promise<void> {
    await this.#registry.leases.checkAndMutate(name, {
      when: { family: 'holder', value: holder },
      matched: { delete: { family: 'holder' } },
    });
  }
}
