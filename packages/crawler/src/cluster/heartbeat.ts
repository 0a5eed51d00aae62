// A worker's hosts are its own for as long as it keeps reporting. No two clocks are ever compared: the others take it
// for dead when they have seen no new report for its whole lease, and it stops work well within that time of its last.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { readReports, type WorkerRegistry, type WorkerReport, workerName } from './worker-registry.ts';

/** The share of its lease for which a worker trusts a report, and how often it reports. */
const TRUSTED = 0.75;
const BEATS_PER_LEASE = 20;

/** The reason for which a worker's work is aborted when others may have taken its hosts. */
export class LeaseLost extends Error {}

export type Describe = () => Pick<WorkerReport, 'crawl' | 'seed' | 'hosts' | 'counts'>;

export class Heartbeat {
  readonly id = randomUUID();
  readonly #registry: WorkerRegistry;
  readonly #leaseMs: number;
  readonly #controller: AbortController;
  readonly #left = new AbortController();
  readonly #startedAt = Date.now() * 1000;
  /** For each other worker, its latest report's number and when that was first seen here. */
  #heard = new Map<string, { readonly beat: number; readonly atMs: number }>();
  #beats: Promise<void> | undefined;
  #beat = 0;
  /** When the latest report that was stored was sent, by a clock that stops while the machine sleeps and one that does not. */
  #reported = { steadyMs: performance.now(), wallMs: Date.now() };
  #expiry: NodeJS.Timeout | undefined;

  constructor(registry: WorkerRegistry, leaseMs: number, controller: AbortController) {
    this.#registry = registry;
    this.#leaseMs = leaseMs;
    this.#controller = controller;
  }

  /** Throws, and aborts all work, once the hosts may be another's. Call it just before each request and write. */
  readonly checkLease = (): void => {
    const { steadyMs, wallMs } = this.#reported;
    if (Math.max(performance.now() - steadyMs, Date.now() - wallMs) < TRUSTED * this.#leaseMs) return;
    this.#controller.abort(new LeaseLost());
    throw new LeaseLost();
  };

  async join(describe: Describe): Promise<void> {
    await this.#report(describe);
    this.#beats = (async () => {
      while (await sleep(this.#leaseMs / BEATS_PER_LEASE, true, { signal: this.#left.signal }).catch(() => false)) {
        // The lease outlasts a few reports that fail, as they do while a cluster elects a primary.
        await this.#report(describe).catch(() => {});
      }
    })();
  }

  /** Frees all of its hosts at once. */
  async leave(): Promise<void> {
    this.#left.abort();
    await this.#beats;
    clearTimeout(this.#expiry);
    await this.#registry.workers.delete(this.id);
  }

  /** The workers that are alive, by id. Any whose lease has run out is removed first, unless it reports just then. */
  async living(): Promise<Map<string, WorkerReport>> {
    const askedMs = performance.now();
    const reports = await readReports(this.#registry);
    const before = this.#heard;
    this.#heard = new Map();
    for (const [id, { beat, leaseMs }] of reports) {
      const heard = before.get(id);
      this.#heard.set(id, heard?.beat === beat ? heard : { beat, atMs: performance.now() });
      if (id === this.id || heard?.beat !== beat || askedMs - heard.atMs < leaseMs) continue;
      const when = { family: 'report', value: (report: unknown) => (report as WorkerReport).beat === beat } as const;
      if (await this.#registry.workers.checkAndMutate(id, { when, matched: { delete: 'row' } })) reports.delete(id);
    }
    return reports;
  }

  async #report(describe: Describe): Promise<void> {
    const sentAt = { steadyMs: performance.now(), wallMs: Date.now() };
    const first = this.#beat === 0;
    const report = {
      ...describe(),
      name: workerName(),
      startedAt: this.#startedAt,
      reportedAt: sentAt.wallMs * 1000,
      beat: ++this.#beat,
      leaseMs: this.#leaseMs,
    };
    const put = { put: { report: { '': report } } };
    const listed = await this.#registry.workers.checkAndMutate(this.id, {
      when: { family: 'report' },
      matched: put,
      otherwise: first ? put : undefined,
    });
    if (!listed && !first) return this.#controller.abort(new LeaseLost());
    this.#reported = sentAt;
    clearTimeout(this.#expiry);
    // Requests that are in flight must end too.
    this.#expiry = setTimeout(
      () => this.#controller.abort(new LeaseLost()),
      sentAt.steadyMs + TRUSTED * this.#leaseMs - performance.now(),
    );
  }
}
