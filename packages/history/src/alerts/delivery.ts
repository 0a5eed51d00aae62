// Sends what is in the outbox. A target gets its messages one at a time, from the oldest, and no target waits for another.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Batch, WebtableError } from '@webtable/engine';
import { hasOtherWriters } from '../cluster.ts';
import type { Clock } from '../queries/clock.ts';
import type { Store } from '../record/store.ts';
import { type DeliveryFailure, type Message, SETTINGS_ROW, type TargetStatus } from '../schema/alerts.ts';
import { recipientsOf } from './definition.ts';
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

/** One pass through a target's messages. A recipient whom a mail server puts off holds up only their own later mail. */
interface Pass {
  readonly deferred: Set<string>;
  /** Why they were put off, and the time of the last message that is left for them. */
  why?: string;
  after?: number;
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
    recipient: refusal.recipients?.deferred.length ? growing : 0,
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
    const pass: Pass = { deferred: new Set() };
    for (let failures = 0; ; ) {
      const next = await this.#oldest(this.#busy.get(targetKey) ?? [], pass.after);
      if (!next) return pass.why ? { why: pass.why } : undefined;
      const [{ sentAt, failure }, now] = [await this.statusOf(targetKey), this.#clock.now()];
      if (failures === 0 && !pass.why && options.backOff && untilMs(failure?.retryAt, now) > 0)
        return { why: failure?.message };
      const gapMs = Math.min(gapMsOf(next.watcher), untilMs((sentAt ?? 0) + gapMsOf(next.watcher) * 1000, now));
      const waitMs = Math.max(gapMs, retryMs ?? 0, untilMs(failure?.allowedAt, now));
      if (performance.now() + waitMs > deadlineMs)
        return { why: failure?.message ?? 'It takes only so many at a time.' };
      await sleep(Math.ceil(waitMs), undefined, { signal: options.signal });
      if (!(await this.#claim(targetKey))) return {};
      const refusal = await this.#attempt(next, pass, options);
      retryMs = undefined;
      if (!refusal) continue;
      // Only a target that was working when this call began is worth waiting for.
      const isNew = (failure?.attempts ?? 0) <= failures;
      retryMs = refusal.cause === 'passing' && isNew ? limits.quickRetriesMs[failures++] : undefined;
      if (retryMs === undefined) return refusal;
    }
  }

  async #oldest(watchers: readonly Watcher[], after = 0): Promise<Queued | undefined> {
    let oldest: Queued | undefined;
    for (const watcher of watchers) {
      const [first] = await this.#store.tables.alerts.table
        .columns(watcher.id, 'outbox', { from: after + 1, limit: 1 })
        .toArray();
      if (first && first.qualifier < (oldest?.time ?? Infinity)) oldest = { watcher, time: first.qualifier };
    }
    return oldest;
  }

  async #attempt({ watcher, time }: Queued, pass: Pass, transport: Transport): Promise<Refusal | undefined> {
    const { sendMessage } = await import('./targets/index.ts');
    const { db, alerts } = this.#store.tables;
    const [{ table }, { id, targetKey }] = [alerts, watcher];
    const batch = db
      .batch()
      .delete(table, id, { family: 'outbox', qualifier: time })
      .delete(table, id, { family: 'message', qualifier: time });
    const stored = await table.value(id, 'message', time);
    // Another process has sent it meanwhile, or its alert has been removed.
    if (!stored) return void (await batch.commit());
    const all = watcher.as === 'mail' ? recipientsOf(watcher.address) : [];
    const { to: waiting = all, refusals = [] } = stored.unsent ?? {};
    const to = waiting.filter((each) => !pass.deferred.has(each));
    if (to.length === 0 && waiting.length > 0) {
      pass.after = time;
      return undefined;
    }
    const isForSome = to.length < all.length;
    const message = isForSome ? { ...stored, unsent: { to, refusals } } : stored;
    let refusal = await sendMessage(watcher, message, transport);
    // One message that is refused for what it says must not block the rest. Its counts go in its place.
    if (refusal?.cause === 'message' && (await this.#claim(targetKey))) {
      const counts: Message = { ...message, items: [], omitted: sizeOf(message), purpose: 'refused' };
      refusal = await sendMessage(watcher, counts, transport);
    }
    const old = await this.statusOf(targetKey);
    const save = (into: Batch, status: TargetStatus): Promise<unknown> =>
      into.put(table, SETTINGS_ROW, { status: [[targetKey, status]] }).commit();
    // If every recipient is refused, the fault is more likely with the server's settings, so the whole message waits.
    if (refusal && refusal.cause !== 'recipient' && !(isForSome && refusal.recipients)) {
      await save(db.batch(), this.#statusAfter(old, refusal));
      return refusal;
    }
    for (const each of refusal?.recipients?.deferred ?? []) pass.deferred.add(each);
    const unsent = {
      to: waiting.filter((each) => pass.deferred.has(each)),
      refusals: [...refusals, ...(refusal?.recipients?.refusals ?? [])],
    };
    const why = [...new Set([pass.why, ...refusals, refusal?.why])].filter(Boolean).join(' ');
    const recipients = { deferred: [...pass.deferred], refusals };
    const now = this.#clock.now();
    const sentAt = !refusal || refusal.cause === 'recipient' ? now : old.sentAt;
    const failure = why ? failureAfter(old, { why, cause: 'recipient', recipients }, now) : undefined;
    if (unsent.to.length > 0) {
      await save(db.batch().put(table, id, { message: [[time, { ...stored, unsent }]] }), { sentAt, failure });
      [pass.why, pass.after] = [pass.why ?? why, time];
      return undefined;
    }
    await save(batch, { sentAt, failure });
    // A draft may have been waiting for room.
    await gather(this.#store, watcher, [], { now });
    return undefined;
  }

  #statusAfter(status: TargetStatus, refusal: Refusal | undefined): TargetStatus {
    const now = this.#clock.now();
    if (!refusal) return { sentAt: now };
    return { sentAt: refusal.cause === 'recipient' ? now : status.sentAt, failure: failureAfter(status, refusal, now) };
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
