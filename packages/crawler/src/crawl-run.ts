import { setMaxListeners } from 'node:events';
import { normaliseUrl } from '@webtable/engine/web';
import type { AlertSettings, History } from '@webtable/history';
import { afterCrawl } from './after-crawl.ts';
import { ClusterCoordinator, type Tasks } from './cluster/coordinator.ts';
import { Handover } from './cluster/handover.ts';
import { Heartbeat } from './cluster/heartbeat.ts';
import { Leases } from './cluster/leases.ts';
import { SharedBudget } from './cluster/shared-budget.ts';
import { openWorkerRegistry } from './cluster/worker-registry.ts';
import type { Browser } from './fetch/browser/index.ts';
import { Connections, type NetworkOptions } from './fetch/http/connections.ts';
import { HttpFetcher } from './fetch/http/http-fetcher.ts';
import { Admission } from './frontier/admission.ts';
import { Dispatcher } from './frontier/dispatcher.ts';
import { Frontier } from './frontier/frontier.ts';
import type { Queued } from './frontier/item.ts';
import type { Job } from './frontier/job.ts';
import { OwnBudget } from './frontier/page-budget.ts';
import type { CrawlTables } from './frontier/tables.ts';
import { defaults } from './limits.ts';
import type { Context } from './pipeline/context.ts';
import { CookieGates } from './pipeline/cookie-gates.ts';
import { offerKnownPages } from './pipeline/known-pages.ts';
import { visit } from './pipeline/visit.ts';
import { Host } from './politeness/host.ts';
import type { Politeness } from './politeness/pace.ts';
import { Requester } from './politeness/requester.ts';
import { Slots } from './politeness/slots.ts';
import { RobotsCache } from './robots/cache.ts';
import type { RunningCrawl, RunningCrawls } from './running.ts';
import { EmptyPages } from './scripted/empty-pages.ts';
import type { Plan } from './sites/plan.ts';
import type { Settings } from './sites/settings.ts';
import type { Tally } from './tally.ts';
import { Traps } from './traps/traps.ts';

export interface Assignment extends Plan {
  readonly history: History;
  readonly running: RunningCrawls;
  readonly call: RunningCrawl;
  readonly tables: CrawlTables;
  readonly job: Job;
  readonly tally: Tally;
  readonly network: NetworkOptions | undefined;
  readonly alerts: AlertSettings | undefined;
  /** Given if any of the sites is rendered. */
  readonly browser: Browser | undefined;
  /** Undefined if the crawl can have no other worker. */
  readonly leaseMs: number | undefined;
  /** How many answers may wait to be recorded, beyond the crawl's concurrency. */
  readonly spareSlots: number;
  readonly updateDerived: History['updateDerived'];
}

/** One process's work on a crawl, until the crawl ends or the controller is aborted, as any error does. */
export class CrawlRun {
  readonly #assignment: Assignment;
  readonly #controller: AbortController;
  readonly #resumed: boolean;
  readonly #connections: Connections;

  /** `resumed` says that the frontier may hold URLs from before. */
  constructor(assignment: Assignment, controller: AbortController, resumed: boolean) {
    this.#assignment = assignment;
    this.#controller = controller;
    this.#resumed = resumed;
    this.#connections = new Connections(assignment.call.seeds, assignment.network);
    setMaxListeners(0, controller.signal);
  }

  /** It never rejects. An error becomes the reason of the controller's signal. */
  async run(): Promise<void> {
    const { leaseMs } = this.#assignment;
    await this.#abortOnError(leaseMs === undefined ? this.#runAlone() : this.#runAsWorker(leaseMs));
    this.#connections.close();
  }

  async #runAlone(): Promise<void> {
    const context = await this.#context();
    const dispatcher = await this.#dispatcher(context);
    const { frontier, signal } = context;
    const { offerSeeds, offerKnownPages, finish } = this.#tasks(context);
    await frontier.adoptAll();
    await offerSeeds();
    frontier.onWork = (queue) => dispatcher.wake(queue);
    for (const queue of frontier.queues.values()) dispatcher.wake(queue);
    for (const task of [offerKnownPages, finish]) {
      await dispatcher.drained();
      signal.throwIfAborted();
      await this.#abortOnError(task());
    }
  }

  async #runAsWorker(leaseMs: number): Promise<void> {
    const { history, running, tables, job, sites, tally } = this.#assignment;
    const controller = this.#controller;
    const registry = await openWorkerRegistry(history.db);
    const heartbeat = new Heartbeat(registry, leaseMs, controller);
    const leases = new Leases(registry, heartbeat.id);
    const handover = new Handover(tables, job, { heartbeat, leases, localLeases: running.localLeases, controller });
    const context = await this.#context(handover);
    const dispatcher = await this.#dispatcher(context, handover);
    const coordinator = new ClusterCoordinator(context, dispatcher, heartbeat, leases, handover);
    const { frontier } = context;
    frontier.onWork = (queue) => dispatcher.wake(queue);
    dispatcher.onIdle = () => coordinator.wake();
    const seed = sites[0]?.seed ?? '';
    await heartbeat.join(() => ({ crawl: job.name, seed, hosts: frontier.queues.size, counts: tally.counts() }));
    await this.#abortOnError(coordinator.work(this.#tasks(context)));
    await dispatcher.drained();
    await handover.leave();
    await context.budget.handBack?.();
  }

  #abortOnError(work: Promise<void>): Promise<void> {
    return work.catch((error: unknown) => this.#controller.abort(error));
  }

  #tasks(context: Context): Tasks {
    const { history, admission, frontier, job, checkLease } = context;
    const { sites } = admission;
    return {
      offerSeeds: () =>
        frontier.offer(
          sites.flatMap(({ seed, settings: { routes = [] } }) => [
            admission.admit({ url: normaliseUrl(seed), site: seed, role: 'seed', depth: 0 }),
            ...routes.map((route) => admission.admit({ url: seed + route, site: seed, role: 'listed', depth: 0 })),
          ]),
        ),
      async offerKnownPages() {
        for (const site of sites) await offerKnownPages(context, site);
      },
      finish: async () => {
        await this.#checkLinks(context);
        await afterCrawl(history, sites, context, this.#assignment);
        checkLease();
        await job.end();
      },
    };
  }

  async #context(handover?: Handover): Promise<Context> {
    const { history, call, tables, job, tally, sites, locked, credentials } = this.#assignment;
    const { signal } = this.#controller;
    const checkLease = handover?.checkLease ?? (() => {});
    const shared = handover !== undefined;
    const fetcher = new HttpFetcher(this.#connections, credentials, signal);
    const requester = new Requester({
      fetcher,
      tally,
      signal,
      now: (headers) => history.clock.now(headers),
      checkLease,
    });
    const tracksDepth = sites.some(({ settings }) => settings.maxDepth !== undefined);
    const state = (await job.state()) ?? new Map();
    tally.queued = 0;
    return {
      ...{ history, job, tally, requester, signal, checkLease },
      frontier: new Frontier(tables, job, tally, { tracksDepth, shared, resumed: this.#resumed, checkLease }),
      admission: new Admission(sites, locked, call.forgotten),
      budget: shared ? new SharedBudget(tables, job, signal) : new OwnBudget(state),
      robots: new RobotsCache(requester, () => history.clock.now() / 1000),
      traps: new Traps(tables.verdicts),
      emptyPages: new EmptyPages(history, tables.rendering),
    };
  }

  async #dispatcher(context: Context, handover?: Handover): Promise<Dispatcher> {
    const { sites, running, credentials, spareSlots, browser, tables } = this.#assignment;
    const slots = new Slots(
      sites.reduce((least, { settings }) => Math.min(least, settings.concurrency ?? defaults.concurrency), Infinity),
      spareSlots,
    );
    const seedHosts = this.#politenessAtSeedHosts(context.admission);
    const newHost = (url: string, settings: Settings): Host => {
      const { host } = new URL(url);
      return new Host(
        host,
        seedHosts.get(host) ?? this.#politeness(url, settings),
        running.paces,
        slots,
        context.signal,
      );
    };
    if (browser) {
      const { Renderer } = await import('./render/renderer.ts');
      context.rendering = new Renderer(context, browser, tables.rendering, { credentials, newHost });
    }
    const hostFor = (item: Queued): Host => {
      const host = newHost(item.url, context.admission.siteOf(item).settings);
      handover?.follow(host);
      return host;
    };
    const gates = new CookieGates(context, credentials);
    return new Dispatcher(
      { hostFor, visit: (host, item) => visit(context, gates, host, item) },
      slots,
      this.#controller,
    );
  }

  async #checkLinks(context: Context): Promise<void> {
    const sites = context.admission.sites.filter(({ settings }) => settings.checkLinks);
    if (sites.length === 0) return;
    const { running, credentials } = this.#assignment;
    const lanes = sites.reduce(
      (least, { settings }) => Math.min(least, settings.concurrency ?? defaults.concurrency),
      Infinity,
    );
    const [slots, seedHosts] = [new Slots(lanes), this.#politenessAtSeedHosts(context.admission)];
    const newHost = (url: string, { delayMs = 0, connectTo }: Settings): Host => {
      const { host } = new URL(url);
      // A short delay was chosen for the user's own site, so it does not hold for others.
      const usual = this.#politeness(url, { connectTo });
      const politeness = seedHosts.get(host) ?? { ...usual, delayMs: Math.max(delayMs, usual.delayMs) };
      return new Host(host, politeness, running.paces, slots, context.signal);
    };
    const { LinkChecker } = await import('./link-check.ts');
    await new LinkChecker(context, { credentials, newHost, lanes }).run(sites);
  }

  #politeness(url: string, { delayMs, perHost, connectTo }: Settings): Politeness {
    const usual = this.#connections.isLoopback(new URL(url), connectTo) ? defaults.loopbackHost : defaults.publicHost;
    return { delayMs: delayMs ?? usual.delayMs, perHost: perHost ?? usual.perHost };
  }

  /** For each seed's host, the strictest that any of its sites asks for. */
  #politenessAtSeedHosts({ sites }: Admission): Map<string, Politeness> {
    const hosts = new Map<string, Politeness>();
    for (const { seed, settings } of sites) {
      const { host } = new URL(seed);
      const own = this.#politeness(seed, settings);
      const other = hosts.get(host) ?? own;
      hosts.set(host, { delayMs: Math.max(own.delayMs, other.delayMs), perHost: Math.min(own.perHost, other.perHost) });
    }
    return hosts;
  }
}
