// Sends what is in the outbox. A target gets its messages one at a time, from the oldest, and no target waits for another.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebtableError } from '@webtable/engine';
import { hasOtherWriters } from '../cluster.ts';
import type { Clock } from '../queries/clock.ts';
import type { Store } from '../record/store.ts';
import { type DeliveryFailure, type Message, SETTINGS_ROW, type TargetStatus } from '../schema/alerts.ts';
import { gather, sizeOf } from './gather.ts';
import { limits } from './limits.ts';
import type { Refusal, Transport } from './targets/transport.ts';
import type { Watcher } from './watchers.ts';

export interface DeliveryOptions extends Transport {
  /** With `true`, a target that has failed is left until its time to be tried again. */
  readonly backOff?: boolean;
}

interface Queued {
  readonly watcher: Watcher;
  readonly time: number;
}

function failureAfter({ failure }: TargetStatus, refusal: Refusal, now: number): DeliveryFailure {
  const { why: message, cause, retryAfterMs } = refusal;
  const attempts = (failure?.attempts ?? 0) + 1;
  const { first, most } = limits.retryMs;
  const growing = Math.min(first * 3 ** (attempts - 1), most);
  const backOffMs = {
    passing: growing,
    timeout: growing,
    settings: growing,
    target: most,
    message: most,
    recipient: 0,
  }[cause];
  const waitMs = retryAfterMs === undefined ? backOffMs : Math.min(Math.max(retryAfterMs, first), limits.retryAfterMs);
  const retryAt = now + waitMs * 1000;
  // A target that keeps timing out would otherwise cost every crawl that long.
  const binding = retryAfterMs !== undefined || (cause === 'timeout' && attempts > 1);
  return { message, since: failure?.since ?? now, attempts, retryAt, allowedAt: binding ? retryAt : undefined };
}

/** A time further ahead than any wait means that the clock has been set back. */
export const untilMs = (time: number | undefined, now: number): number =>
  time === undefined || time - now > limits.retryAfterMs * 1000 ? 0 : Math.max(0, (time - now) / 1000);

export class Delivery {
  readonly #store: Store;
  readonly #clock: Clock;
  readonly #holder = randomUUID();
  /** For each target that this process is sending to, the watchers that share it. */
  readonly #busy = new Map<string, readonly Watcher[]>();

  constructor(store: Store, clock: Clock) {
    this.#store = store;
    this.#clock = clock;
  }

  async statusOf(targetKey: string): Promise<TargetStatus> {
    return (await (await this.#store.tables.alerts.find())?.value(SETTINGS_ROW, 'status', targetKey)) ?? {};
  }

  /**
   * Sends the messages of the watchers that share a target. If another call or process is doing so, it leaves them to that
   * one. Resolves to the reason if some are left for later.
   */
  async send(targetKey: string, watchers: readonly Watcher[], options: DeliveryOptions): Promise<string | undefined> {
    const isBusy = this.#busy.has(targetKey);
    this.#busy.set(targetKey, watchers);
    if (isBusy) return undefined;
    const deadlineMs = performance.now() + limits.sendingMs;
    try {
      // Another call may queue a message and leave it to this one at any moment, so the last look follows the release.
      for (;;) {
        const seen = this.#busy.get(targetKey) ?? [];
        if (await this.#oldest(seen)) {
          const stop = await this.#sendAll(targetKey, deadlineMs, options).finally(() => this.#release(targetKey));
          if (stop) return stop.why;
        } else if (seen === this.#busy.get(targetKey)) return undefined;
      }
    } finally {
      this.#busy.delete(targetKey);
    }
  }

  /** Sends a message that is not in the outbox, and resolves to the reason if that fails. */
  async test(watcher: Watcher, transport: Transport): Promise<string | undefined> {
    const { sendMessage } = await import('./targets/index.ts');
    const message = { id: randomUUID(), since: this.#clock.now(), counts: {}, items: [], omitted: 0 };
    const refusal = await sendMessage(watcher, { ...message, purpose: 'test' }, transport);
    const status = this.#statusAfter(await this.statusOf(watcher.targetKey), refusal);
    await this.#store.tables.alerts.table.put(SETTINGS_ROW, { status: [[watcher.targetKey, status]] });
    return refusal?.why;
  }

  /** Resolves to undefined once the outbox is empty. There is no reason to give if another process has the target. */
  async #sendAll(
    targetKey: string,
    deadlineMs: number,
    options: DeliveryOptions,
  ): Promise<{ why?: string } | undefined> {
    const { gapMsOf } = await import('./targets/index.ts');
    // How long to wait before the next try, if the last one failed and is worth another.
    let retryMs: number | undefined;
    for (let failures = 0; ; ) {
      const next = await this.#oldest(this.#busy.get(targetKey) ?? []);
      if (!next) return undefined;
      const [{ sentAt, failure }, now] = [await this.statusOf(targetKey), this.#clock.now()];
      if (failures === 0 && options.backOff && untilMs(failure?.retryAt, now) > 0) return { why: failure?.message };
      const gapMs = Math.min(gapMsOf(next.watcher), untilMs((sentAt ?? 0) + gapMsOf(next.watcher) * 1000, now));
      const waitMs = Math.max(gapMs, retryMs ?? 0, untilMs(failure?.allowedAt, now));
      if (performance.now() + waitMs > deadlineMs)
        return { why: failure?.message ?? 'It takes only so many at a time.' };
      await sleep(Math.ceil(waitMs), undefined, { signal: options.signal });
      if (!(await this.#claim(targetKey))) return {};
      const refusal = await this.#attempt(next, options);
      retryMs = undefined;
      if (!refusal) continue;
      // Only a target that was working when this call began is worth waiting for.
      const isNew = (failure?.attempts ?? 0) <= failures;
      retryMs = refusal.cause === 'passing' && isNew ? limits.quickRetriesMs[failures++] : undefined;
      if (retryMs === undefined) return refusal;
    }
  }

  async #oldest(watchers: readonly Watcher[]): Promise<Queued | undefined> {
    let oldest: Queued | undefined;
    for (const watcher of watchers) {
      const [first] = await this.#store.tables.alerts.table.columns(watcher.id, 'outbox', { limit: 1 }).toArray();
      if (first && first.qualifier < (oldest?.time ?? Infinity)) oldest = { watcher, time: first.qualifier };
    }
    return oldest;
  }

  async #attempt({ watcher, time }: Queued, transport: Transport): Promise<Refusal | undefined> {
    const { sendMessage } = await import('./targets/index.ts');
    const { db, alerts } = this.#store.tables;
    const [{ table }, { id, targetKey }] = [alerts, watcher];
    const batch = db
      .batch()
      .delete(table, id, { family: 'outbox', qualifier: time })
      .delete(table, id, { family: 'message', qualifier: time });
    const message = await table.value(id, 'message', time);
    // Another process has sent it meanwhile, or its alert has been removed.
    if (!message) return void (await batch.commit());
    let refusal = await sendMessage(watcher, message, transport);
    // One message that is refused for what it says must not block the rest. Its counts go in its place.
    if (refusal?.cause === 'message' && (await this.#claim(targetKey))) {
      const counts: Message = { ...message, items: [], omitted: sizeOf(message), purpose: 'refused' };
      refusal = await sendMessage(watcher, counts, transport);
    }
    const status = this.#statusAfter(await this.statusOf(targetKey), refusal);
    if (refusal?.cause === 'recipient') refusal = undefined;
    await (refusal ? db.batch() : batch).put(table, SETTINGS_ROW, { status: [[targetKey, status]] }).commit();
    // A draft may have been waiting for room.
    if (!refusal) await gather(this.#store, watcher, [], { now: this.#clock.now() });
    return refusal;
  }

  #statusAfter(status: TargetStatus, refusal: Refusal | undefined): TargetStatus {
    const now = this.#clock.now();
    return refusal ? { ...status, failure: failureAfter(status, refusal, now) } : { sentAt: now };
  }

  /** Takes or renews the lease on a target. A directory has one writer and needs none, so a crash leaves none behind. */
  async #claim(targetKey: string): Promise<boolean> {
    const { db, alerts } = this.#store.tables;
    if (!hasOtherWriters(db)) return true;
    const [lease, now] = [await alerts.table.value(SETTINGS_ROW, 'lease', targetKey), this.#clock.now()];
    if (lease && lease.holder !== this.#holder && untilMs(lease.until, now) > 0) return false;
    const mine = { holder: this.#holder, until: now + limits.leaseMs * 1000 };
    try {
      await db
        .batch()
        .expect(alerts.table, SETTINGS_ROW, 'lease', targetKey, lease)
        .put(alerts.table, SETTINGS_ROW, { lease: [[targetKey, mine]] })
        .commit();
      return true;
    } catch (error) {
      if (error instanceof WebtableError && error.code === 'CONFLICT') return false;
      throw error;
    }
  }

  async #release(targetKey: string): Promise<void> {
    const { db, alerts } = this.#store.tables;
    if (!hasOtherWriters(db)) return;
    const column = { family: 'lease', qualifier: targetKey } as const;
    const isMine = (lease: unknown): boolean => (lease as { holder: string }).holder === this.#holder;
    await alerts.table.checkAndMutate(SETTINGS_ROW, {
      when: { ...column, value: isMine },
      matched: { delete: column },
    });
  }
}
