import { isDeepStrictEqual } from 'node:util';
import type { Job } from '../frontier/job.ts';
import type { CrawlTables } from '../frontier/tables.ts';
import { Permits } from '../permits.ts';
import type { Host, HostHealth } from '../politeness/host.ts';
import { type Heartbeat, LeaseLost } from './heartbeat.ts';
import type { Leases } from './leases.ts';
import type { StoredPace } from './worker-registry.ts';

const HEALTHY: HostHealth = { dead: undefined, failures: 0, slowdownMs: 0 };

/** A host's lease that a worker of this process holds. The workers of the process's other crawls use it too. */
export interface LocalLease {
  holder: Handover;
  readonly users: Set<Handover>;
  /** When the wait that came with it is over. */
  readonly readyAtMs: number;
  /** Keeps each write apart from a change of holder. */
  readonly writing: Permits;
}

interface Held {
  readonly lease: LocalLease;
  /** As it is stored. */
  health: HostHealth;
  /** Made for its first visit. */
  host?: Host;
}

export interface Worker {
  readonly heartbeat: Heartbeat;
  readonly leases: Leases;
  /** By host. All the workers of a process have the same map. */
  readonly localLeases: Map<string, LocalLease>;
  /** A write that fails aborts it. */
  readonly controller: AbortController;
}

/**
 * Passes a host, and what is known of it, from one holder to the next. That is stored as it changes, since a worker may
 * be killed: its pace with the lease, for every crawl, and its health with this crawl.
 */
export class Handover {
  readonly #tables: CrawlTables;
  readonly #job: Job;
  readonly #worker: Worker;
  readonly #held = new Map<string, Held>();
  /** The leases that another worker held when this one began to use them. */
  readonly #borrowed = new Set<LocalLease>();
  #saved: Promise<unknown> = Promise.resolve();

  constructor(tables: CrawlTables, job: Job, worker: Worker) {
    this.#tables = tables;
    this.#job = job;
    this.#worker = worker;
  }

  /** Throws `LeaseLost` once any of its hosts may be another's. Call it just before each request and write. */
  readonly checkLease = (): void => {
    this.#worker.heartbeat.checkLease();
    for (const { holder } of this.#borrowed) holder.#worker.heartbeat.checkLease();
  };

  /** Shares a host with another crawl of this process, or else tries to `claim` its lease. Resolves to whether it has it. */
  async acquire(name: string, claim: (name: string) => Promise<boolean>): Promise<boolean> {
    const lease = this.#worker.localLeases.get(name) ?? ((await claim(name)) && (await this.#receive(name)));
    // Within one crawl, only one worker may write a host's queue.
    if (!lease || [...lease.users].some((user) => user.#job.name === this.#job.name)) return false;
    const held = { lease, health: HEALTHY };
    this.#held.set(name, held);
    lease.users.add(this);
    if (lease.holder === this) this.#worker.localLeases.set(name, lease);
    else this.#borrowed.add(lease);
    held.health = { ...HEALTHY, ...(await this.#tables.frontier.value(this.#job.prefix + name, 'standing', '')) };
    return true;
  }

  /** Gives an acquired host what came with it, and stores its changes from now on. */
  follow(host: Host): void {
    const held = this.#held.get(host.name) as Held;
    const { lease } = held;
    held.host = host;
    host.inherit(held.health, lease.readyAtMs - performance.now());
    host.onChange = () => {
      const saving = Promise.all([
        this.#saveHealth(held, host),
        lease.writing.holding(() => lease.holder.#worker.leases.setPace(host.name, this.#paceOf(host, host.gapMs()))),
      ]).catch((error: unknown) => this.#worker.controller.abort(error));
      this.#saved = this.#saved.then(() => saving);
    };
    if (host.gapMs() > 0) host.onChange();
  }

  /** Lets go of a host none of whose URLs is being visited. */
  async release(name: string): Promise<void> {
    const held = this.#held.get(name) as Held;
    const { leases } = this.#worker;
    await this.#saved;
    await this.#passOn(name, held.lease);
    this.#held.delete(name);
    if (!held.host) return leases.release(name);
    await this.#saveHealth(held, held.host);
    await leases.setPace(name, this.#paceOf(held.host, 0), { release: true });
  }

  /** Ends the worker. Others may take its hosts from the moment that its heartbeat stops, so what they need is stored first. */
  async leave(): Promise<void> {
    await this.#saved;
    await Promise.all([...this.#held].map(([name, { lease }]) => this.#passOn(name, lease)));
    await this.#worker.heartbeat.leave();
    await Promise.all([...this.#held.keys()].map((name) => this.release(name)));
  }

  async #receive(name: string): Promise<LocalLease> {
    const pace = await this.#worker.leases.pace(name);
    this.#worker.controller.signal.throwIfAborted();
    // However far ahead the last holder's clock was, the wait is no longer than it was then.
    const leftMs = pace ? Math.min(pace.waitMs, (pace.notBefore - this.#tables.db.timestamp()) / 1000) : 0;
    const readyAtMs = performance.now() + Math.max(pace?.gapMs ?? 0, leftMs);
    return { holder: this, users: new Set(), readyAtMs, writing: new Permits(1) };
  }

  /** Stops using a lease, and hands it to a crawl that still does. If that fails, those crawls have lost the host. */
  #passOn(name: string, lease: LocalLease): Promise<void> {
    const { heartbeat, localLeases } = this.#worker;
    return lease.writing.holding(async () => {
      this.#borrowed.delete(lease);
      if (!lease.users.delete(this) || lease.holder !== this) return;
      const [next] = lease.users;
      if (next && (await next.#worker.leases.take(name, heartbeat.id).catch(() => false))) {
        lease.holder = next;
        return;
      }
      if (localLeases.get(name) === lease) localLeases.delete(name);
      for (const user of lease.users) user.#worker.controller.abort(new LeaseLost());
    });
  }

  #paceOf(host: Host, gapMs: number): StoredPace | undefined {
    const waitMs = host.dead ? 0 : Math.max(0, Math.ceil(host.waitMs()));
    return waitMs + gapMs > 0 ? { notBefore: this.#tables.db.timestamp() + 1000 * waitMs, waitMs, gapMs } : undefined;
  }

  async #saveHealth(held: Held, { name, health }: Host): Promise<void> {
    if (isDeepStrictEqual(health, held.health)) return;
    held.health = health;
    // The delete lets the new cell show even if the last holder's clock was ahead.
    const mutation = { delete: { family: 'standing' }, put: { standing: { '': health } } } as const;
    await this.#job.write((batch) => batch.mutate(this.#tables.frontier, this.#job.prefix + name, mutation));
  }
}
