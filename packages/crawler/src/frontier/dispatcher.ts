import { limits } from '../limits.ts';
import type { Host } from '../politeness/host.ts';
import type { Slots } from '../politeness/slots.ts';
import type { HostQueue } from './host-queue.ts';
import type { Queued } from './item.ts';

export interface Work {
  /** Called with the first of a host's URLs. */
  readonly hostFor: (item: Queued) => Host;
  readonly visit: (host: Host, item: Queued) => Promise<void>;
}

interface Lanes {
  count: number;
  host?: Host;
  idleSinceMs: number;
}

/** Works through every host's queue side by side, each in as many lanes as it allows. */
export class Dispatcher {
  /** Called when the last visit that was under way has ended. */
  onIdle: () => void = () => {};
  readonly #work: Work;
  readonly #slots: Slots;
  readonly #controller: AbortController;
  readonly #lanes = new Map<HostQueue, Lanes>();
  /** The hosts that wait for an active one to finish, in the order that they came. */
  readonly #parked = new Set<HostQueue>();
  #drained: (() => void) | undefined;

  /** The first error aborts the controller, with that error as its reason. */
  constructor(work: Work, slots: Slots, controller: AbortController) {
    this.#work = work;
    this.#slots = slots;
    this.#controller = controller;
  }

  wake(queue: HostQueue): void {
    const lanes = this.#lanes.get(queue) ?? { count: 0, idleSinceMs: performance.now() };
    this.#lanes.set(queue, lanes);
    while (queue.hasWork && lanes.count < (lanes.host?.lanes ?? 1) && !this.#controller.signal.aborted) {
      if (lanes.count === 0 && this.#slots.activeHosts >= limits.activeHosts) return void this.#parked.add(queue);
      if (lanes.count++ === 0) {
        this.#slots.activeHosts++;
        lanes.host?.arrive();
      }
      this.#parked.delete(queue);
      void this.#run(queue, lanes);
    }
  }

  isBusy(queue: HostQueue): boolean {
    return queue.hasWork || Boolean(this.#lanes.get(queue)?.count);
  }

  /** For how long the host has had no work and could have been sent a request. It is negative until then. */
  restedMs(queue: HostQueue): number {
    const { host, idleSinceMs = 0 } = this.#lanes.get(queue) ?? {};
    return this.isBusy(queue) || host?.isRested === false ? -1 : performance.now() - idleSinceMs;
  }

  forget(queue: HostQueue): void {
    this.#lanes.delete(queue);
    this.#parked.delete(queue);
  }

  /** Resolves when no visit is under way, which is when none is waiting or the crawl was stopped. */
  async drained(): Promise<void> {
    if (this.#slots.activeHosts > 0)
      await new Promise<void>((resolve) => {
        this.#drained = resolve;
      });
  }

  async #run(queue: HostQueue, lanes: Lanes): Promise<void> {
    try {
      while (queue.hasWork && !this.#controller.signal.aborted) {
        const item = await queue.take();
        if (!item) continue;
        if (!lanes.host) {
          lanes.host = this.#work.hostFor(item);
          lanes.host.onLane = () => this.wake(queue);
          this.wake(queue);
        }
        await this.#work.visit(lanes.host, item);
      }
    } catch (error) {
      this.#controller.abort(error);
    }
    if (--lanes.count > 0) return;
    lanes.host?.leave();
    lanes.idleSinceMs = performance.now();
    this.#slots.activeHosts--;
    for (const next of this.#parked) {
      if (this.#slots.activeHosts >= limits.activeHosts) break;
      this.#parked.delete(next);
      this.wake(next);
    }
    this.#slots.share();
    if (this.#slots.activeHosts > 0) return;
    this.#drained?.();
    this.onIdle();
  }
}
