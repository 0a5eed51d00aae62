import type { Dispatcher } from '../frontier/dispatcher.ts';
import type { HostQueue } from '../frontier/host-queue.ts';
import { WIDENED } from '../frontier/job.ts';
import { limits } from '../limits.ts';
import type { Context } from '../pipeline/context.ts';
import type { Handover } from './handover.ts';
import type { Heartbeat } from './heartbeat.ts';
import type { Leases } from './leases.ts';

/** The job's counter that says its known pages have been queued. */
const KNOWN = 'known pages';

/** Every worker offers the seeds. One does each of the others on behalf of all, when the frontier has run dry. */
export interface Tasks {
  readonly offerSeeds: () => Promise<void>;
  readonly offerKnownPages: () => Promise<void>;
  readonly finish: () => Promise<void>;
}

/** One worker's part in a crawl that several share: it holds its share of the hosts, and hands on the rest. */
export class ClusterCoordinator {
  readonly #context: Context;
  readonly #dispatcher: Dispatcher;
  readonly #heartbeat: Heartbeat;
  readonly #leases: Leases;
  readonly #handover: Handover;
  #cursors: { work?: string; inbox?: string } = {};
  #widened = 0;
  #wake: () => void = () => {};

  constructor(context: Context, dispatcher: Dispatcher, heartbeat: Heartbeat, leases: Leases, handover: Handover) {
    this.#context = context;
    this.#dispatcher = dispatcher;
    this.#heartbeat = heartbeat;
    this.#leases = leases;
    this.#handover = handover;
  }

  /** Resolves when the crawl has ended, whichever worker ends it. */
  async work(tasks: Tasks): Promise<void> {
    const { history, job, frontier, signal } = this.#context;
    await tasks.offerSeeds();
    for (;;) {
      signal.throwIfAborted();
      const woken = new Promise<void>((resolve) => {
        this.#wake = resolve;
      });
      const [hosts, holders] = await Promise.all([this.#hostsWithWork(), this.#leases.holders()]);
      // The state is read after the hosts, so that it is no older than any URL that they hold, and the workers after
      // the leases, so that one who has just joined is not taken for dead.
      const [state, living] = await Promise.all([job.state(), this.#heartbeat.living()]);
      if (!state) return;
      await this.#followWidening(state.get(WIDENED) ?? 0);
      const claim = async (name: string): Promise<boolean> =>
        !living.has(holders.get(name) ?? '') && this.#leases.take(name, holders.get(name));
      const peers = [...living].flatMap(([id, { crawl }]) => (crawl === job.name ? [id] : []));
      await this.#share(hosts.some, peers, holders, claim);
      await this.#collect();
      if (hosts.none && (await claim(job.prefix))) {
        await this.#lead(
          tasks,
          [...holders].filter(([, holder]) => !living.has(holder)),
        );
        continue;
      }
      if (hosts.none && (await history.helpIndex({ signal }))) continue;
      const queues = [...frontier.queues.values()];
      const steady =
        queues.some(({ hasWork }) => hasWork) &&
        !queues.some(({ closing }) => closing) &&
        hosts.some.every((host) => this.#isTaken(host, peers, holders));
      const timer = setTimeout(this.#wake, steady ? limits.busyPollMs : limits.clusterPollMs);
      await woken;
      clearTimeout(timer);
    }
  }

  /** Polls again at once. */
  wake(): void {
    this.#wake();
  }

  async #hostsWithWork(): Promise<{ some: string[]; none: boolean }> {
    const fromStart = this.#cursors.work === undefined;
    const { items, cursor } = await this.#context.frontier.hostsWith(['queue', 'inbox'], this.#cursors.work);
    this.#cursors.work = cursor;
    return { some: items, none: fromStart && items.length === 0 };
  }

  /** Whether a worker of this crawl has the host. This one may have it under the lease of another crawl. */
  #isTaken(host: string, peers: readonly string[], holders: ReadonlyMap<string, string>): boolean {
    return peers.includes(holders.get(host) ?? '') || this.#context.frontier.queues.has(host);
  }

  async #share(
    wanted: readonly string[],
    peers: readonly string[],
    holders: ReadonlyMap<string, string>,
    claim: (host: string) => Promise<boolean>,
  ): Promise<void> {
    const { frontier } = this.#context;
    const hasWork = new Set(wanted);
    const loads = new Map(peers.map((id) => [id, 0]));
    for (const [host, holder] of holders)
      if (hasWork.has(host) && loads.has(holder)) loads.set(holder, (loads.get(holder) as number) + 1);
    const busy = [...frontier.queues.values()].filter(
      (queue) => !queue.closing && (hasWork.has(queue.host) || this.#dispatcher.isBusy(queue)),
    );
    const fair = Math.min(limits.activeHosts, Math.ceil(wanted.length / Math.max(1, peers.length)));
    const least = Math.min(...loads.values());

    // A host that another worker is to have, or that has no work now, goes once its last request and its delay are over.
    const surplus = busy.filter(({ host }) => hasWork.has(host)).slice(Math.max(fair, least + 1));
    for (const queue of surplus) queue.closing = true;
    const spare = (queue: HostQueue): boolean =>
      this.#dispatcher.restedMs(queue) >= (queue.closing ? 0 : limits.idleHostMs);
    await Promise.all([...frontier.queues.values()].filter(spare).map((queue) => this.#release(queue)));

    // Each starts its search at a place of its own, so that they seldom reach for the same host.
    const start = Math.floor(
      (wanted.length * Math.max(0, peers.indexOf(this.#heartbeat.id))) / Math.max(1, peers.length),
    );
    const free = [...wanted.slice(start), ...wanted.slice(0, start)].filter(
      (host) => !this.#isTaken(host, peers, holders),
    );
    for (let room = fair - busy.length; room > 0 && free.length > 0; ) {
      const taken = await Promise.all(
        free.splice(0, Math.min(room, limits.claimsAtOnce)).map(async (host) => {
          if (!(await this.#handover.acquire(host, claim))) return false;
          await frontier.adopt(host);
          return true;
        }),
      );
      room -= taken.filter(Boolean).length;
    }
  }

  async #release(queue: HostQueue): Promise<void> {
    queue.closing = true;
    await this.#context.frontier.drop(queue);
    this.#dispatcher.forget(queue);
    await this.#handover.release(queue.host);
  }

  async #collect(): Promise<void> {
    const { frontier } = this.#context;
    const { items, cursor } = await frontier.hostsWith(['inbox'], this.#cursors.inbox);
    this.#cursors.inbox = cursor;
    const own = items.filter((host) => frontier.queues.get(host)?.closing === false);
    while (own.length > 0) await Promise.all(own.splice(0, limits.claimsAtOnce).map((host) => frontier.collect(host)));
  }

  /** Does the next task, if the frontier is still dry now that no other worker can be doing one. */
  async #lead(tasks: Tasks, abandoned: readonly (readonly [name: string, holder: string])[]): Promise<void> {
    const { job, frontier } = this.#context;
    const state = await job.state();
    if (state && (await frontier.hostsWith(['queue', 'inbox'])).items.length === 0) {
      if (state.has(KNOWN)) {
        await tasks.finish();
        for (const [name, holder] of abandoned) await this.#leases.release(name, holder);
      } else {
        await tasks.offerKnownPages();
        await job.count(KNOWN);
      }
    }
    await this.#leases.release(job.prefix);
  }

  async #followWidening(widened: number): Promise<void> {
    if (widened === this.#widened) return;
    const { history, admission } = this.#context;
    for (const { seed, areas } of await history.sites.list()) admission.widen(seed, areas);
    this.#widened = widened;
  }
}
