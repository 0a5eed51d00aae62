import { setMaxListeners } from 'node:events';
import { normaliseUrl } from '@webtable/engine/web';
import type { History } from '@webtable/history';
import { Crew, type Tasks } from './crew/crew.ts';
import { Handover } from './crew/handover.ts';
import { Leases } from './crew/leases.ts';
import { Membership } from './crew/membership.ts';
import { openRoster, type Roster } from './crew/roster.ts';
import { Traps } from './discovery/traps.ts';
import { afterCrawl } from './follow-up.ts';
import { Admission } from './frontier/admission.ts';
import { Dispatcher } from './frontier/dispatcher.ts';
import { Frontier } from './frontier/frontier.ts';
import type { Queued } from './frontier/item.ts';
import type { Job } from './frontier/job.ts';
import { OwnBudget } from './frontier/page-budget.ts';
import { SharedBudget } from './frontier/shared-budget.ts';
import { defaults, limits } from './limits.ts';
import { Connections, type NetworkOptions } from './network/connections.ts';
import { Fetcher } from './network/fetcher.ts';
import { posterFor } from './network/post.ts';
import { Host } from './politeness/host.ts';
import { mannersByHost, mannersOf } from './politeness/manners.ts';
import { Requester } from './politeness/requester.ts';
import { Slots } from './politeness/slots.ts';
import { RobotsCache } from './robots/cache.ts';
import type { Plan } from './sites/plan.ts';
import type { CrawlTables } from './tables.ts';
import type { Tally } from './tally.ts';
import type { Context } from './visiting/context.ts';
import { CookieGates } from './visiting/cookie-gates.ts';
import { offerKnownPages } from './visiting/known-pages.ts';
import { Visit } from './visiting/visit.ts';

export interface Assignment extends Plan {
  readonly history: History;
  readonly tables: CrawlTables;
  readonly job: Job;
  readonly tally: Tally;
  readonly network: NetworkOptions | undefined;
  /** Undefined if no other crawl can be at work in the database. */
  readonly leaseMs: number | undefined;
}

/** One process's work on a crawl, until the crawl ends or the controller is aborted, as any error does. */
export class Shift {
  readonly #assignment: Assignment;
  readonly #controller: AbortController;
  readonly #connections: Connections;

  constructor(assignment: Assignment, controller: AbortController) {
    this.#assignment = assignment;
    this.#controller = controller;
    this.#connections = new Connections(
      assignment.sites.map(({ seed }) => seed),
      assignment.network,
    );
    setMaxListeners(0, controller.signal);
  }

  async run(): Promise<void> {
    const { leaseMs, history } = this.#assignment;
    try {
      if (leaseMs === undefined) await this.#alone();
      else await this.#together(await openRoster(history.db), leaseMs);
    } catch (error) {
      this.#controller.abort(error);
    }
    this.#connections.close();
  }

  async #alone(): Promise<void> {
    await this.#working(undefined, async ({ frontier }, dispatcher, tasks) => {
      for (let cursor: string | undefined, more = true; more; more = cursor !== undefined) {
        const page = await frontier.hostsWith(['queue'], cursor);
        for (const host of page.items) await frontier.adopt(host);
        cursor = page.cursor;
      }
      await tasks.offerSeeds();
      frontier.onWork = (queue) => dispatcher.wake(queue);
      for (const queue of frontier.queues.values()) dispatcher.wake(queue);
      for (const task of [tasks.offerKnownPages, tasks.finish]) {
        await dispatcher.drained();
        this.#controller.signal.throwIfAborted();
        await task();
      }
    });
  }

  async #together(roster: Roster, leaseMs: number): Promise<void> {
    const { tables, job, sites, tally } = this.#assignment;
    const membership = new Membership(roster, leaseMs, this.#controller);
    const leases = new Leases(roster, membership.id);
    const handover = new Handover(tables, job, leases, this.#controller);
    let held: ReadonlyMap<string, unknown> = new Map();
    await membership.join(() => ({
      crawl: job.name,
      seed: sites[0]?.seed ?? '',
      hosts: held.size,
      counts: tally.counts(),
    }));
    try {
      await this.#working({ fence: membership.fence, handover }, async (context, dispatcher, tasks) => {
        const crew = new Crew(context, dispatcher, membership, leases, handover);
        held = context.frontier.queues;
        context.frontier.onWork = (queue) => dispatcher.wake(queue);
        dispatcher.onIdle = () => crew.nudge();
        await tasks.offerSeeds();
        await crew.work(tasks);
      });
    } finally {
      // Others may take its hosts from the moment that it has left.
      await handover.saved();
      await membership.leave();
      await handover.releaseAll();
    }
  }

  /** Puts the parts together, and lets no visit outlast `work`. */
  async #working(
    shared: { readonly fence: () => void; readonly handover: Handover } | undefined,
    work: (
      context: Context,
      dispatcher: Dispatcher,
      tasks: Tasks & { offerSeeds: () => Promise<void> },
    ) => Promise<void>,
  ): Promise<void> {
    const { history, job, sites, tally, network } = this.#assignment;
    const fence = shared?.fence ?? (() => {});
    const context = await this.#context(fence);
    const { admission, frontier, signal } = context;
    const dispatcher = this.#dispatcher(context, shared?.handover);
    try {
      await work(context, dispatcher, {
        offerSeeds: () =>
          frontier.offer(
            sites.map(({ seed }) => admission.admit({ url: normaliseUrl(seed), site: seed, role: 'seed', depth: 0 })),
          ),
        async offerKnownPages() {
          for (const { seed } of sites) await offerKnownPages(context, admission.siteOf({ site: seed }));
        },
        async finish() {
          await afterCrawl(history, sites, job.began, tally, signal, posterFor(network));
          fence();
          await job.end();
        },
      });
    } catch (error) {
      this.#controller.abort(error);
    }
    await dispatcher.drained();
  }

  async #context(fence: () => void): Promise<Context> {
    const { history, tables, job, tally, sites, locked, credentials, leaseMs } = this.#assignment;
    const { signal } = this.#controller;
    const shared = leaseMs !== undefined;
    const requester = new Requester(new Fetcher(this.#connections, credentials, signal), tally, signal, fence);
    const tracksDepth = sites.some(({ settings }) => settings.maxDepth !== undefined);
    const state = (await job.state()) ?? new Map();
    tally.queued = 0;
    const parts = {
      ...{ history, job, tally, requester, signal, fence },
      frontier: new Frontier(tables, job, tally, { tracksDepth, shared, fence }),
      admission: new Admission(sites, locked),
      budget: shared ? new SharedBudget(tables, job, state, signal) : new OwnBudget(state),
      robots: new RobotsCache(requester, () => history.clock.now() / 1000),
      traps: new Traps(tables.barren),
    };
    return { ...parts, gates: new CookieGates(parts, credentials) };
  }

  #dispatcher(context: Context, handover: Handover | undefined): Dispatcher {
    const { sites, history } = this.#assignment;
    const slots = new Slots(
      sites.reduce((least, { settings }) => Math.min(least, settings.concurrency ?? defaults.concurrency), Infinity),
      history.db.shared ? limits.unrecordedAnswers : 0,
    );
    const mannersAt = mannersByHost(sites, this.#connections);
    const hostFor = (item: Queued): Host => {
      const manners =
        mannersAt.get(item.host) ?? mannersOf(item.url, context.admission.siteOf(item).settings, this.#connections);
      const host = new Host(item.host, manners, slots, context.signal);
      handover?.follow(host);
      return host;
    };
    return new Dispatcher(
      { hostFor, visit: (host, item) => new Visit(context, host, item).run() },
      slots,
      this.#controller,
    );
  }
}
