// Notes are gathered into a watcher's draft, and the draft goes to the outbox when it is due and there is room. A draft
// lists only so many pages and counts the rest, so nothing that waits grows without bound, and nothing is dropped.
import { randomUUID } from 'node:crypto';
import { type Batch, WebtableError } from '@webtable/engine';
import { readAhead } from '../cluster.ts';
import { limits as historyLimits } from '../limits.ts';
import type { Store } from '../record/store.ts';
import type { DraftState, Item, Message } from '../schema/alerts.ts';
import { addDetail, type Weighing, weigh } from './items.ts';
import { limits } from './limits.ts';
import { Redirects } from './redirects.ts';
import type { Watcher } from './watchers.ts';

const DAY = 24 * 3600e6;

export interface Gathering {
  readonly now: number;
  /** When the crawl that has just ended began. */
  readonly since?: number;
  readonly signal?: AbortSignal;
}

export const sizeOf = ({ items, omitted }: Message): number => items.length + omitted;

/** The first time after `time` at which the clock in UTC shows `HH:MM`. */
function nextTimeOfDay(timeOfDay: string, time: number): number {
  const offset = Date.parse(`1970-01-01T${timeOfDay}Z`) * 1000;
  return (Math.floor((time - offset) / DAY) + 1) * DAY + offset;
}

/** New pages come last, so that a great many of them leave room for the rest. */
function rankOf({ alert }: Watcher, { kind, weight, finding }: Item): number {
  if (!alert) return kind === 'new' ? 1 : 0;
  if (kind === 'broken') return 0;
  if (finding) return 1;
  if (kind === 'new') return 5;
  return kind !== 'changed' ? 3 : weight === 'major' ? 2 : 4;
}

async function withItems(
  store: Store,
  watcher: Watcher,
  draft: Message,
  added: readonly Weighing[],
  signal: AbortSignal | undefined,
): Promise<Message> {
  const counts = { ...draft.counts };
  for (const { item } of added) counts[item.kind] = (counts[item.kind] ?? 0) + 1;
  const listed = new Set(draft.items);
  const candidates = [...draft.items.map((item) => ({ item })), ...added]
    .sort(({ item: a }, { item: b }) => rankOf(watcher, a) - rankOf(watcher, b) || b.time - a.time)
    .slice(0, watcher.alert ? limits.items : historyLimits.webhookChanges);
  const detail = async (each: Weighing): Promise<Item> =>
    listed.has(each.item) ? each.item : addDetail(store, watcher, each);
  const items: Item[] = [];
  let bytes = 0;
  for await (const [, item] of readAhead(store.tables.db, candidates, detail, historyLimits.bodiesAtOnce)) {
    signal?.throwIfAborted();
    bytes += Buffer.byteLength(JSON.stringify(item)) + 1;
    if (bytes > historyLimits.webhookBytes) break;
    items.push(item);
  }
  return { ...draft, counts, items, omitted: sizeOf(draft) + added.length - items.length };
}

/** A batch that commits only if no other has changed the draft since `state` was read. */
function batchAfter(
  { tables }: Store,
  { id, seeds }: Watcher,
  state: DraftState | undefined,
  next: Partial<DraftState>,
): Batch {
  const { table } = tables.alerts;
  return tables.db
    .batch()
    .expect(table, id, 'state', '', state)
    .put(table, id, { state: { '': { ...next, seeds, revision: randomUUID() } } });
}

/** Handles some of the notes in a row, and resolves to whether there may be more. */
async function gatherSome(store: Store, watcher: Watcher, row: string, options: Gathering): Promise<boolean> {
  const { db, alerts } = store.tables;
  const [{ table }, { id, alert }] = [alerts, watcher];
  const state = await table.value(id, 'state', '');
  const notes = await table.columns(row, 'note', { limit: limits.notesPerBatch }).toArray();
  const added: Weighing[] = [];
  const redirects = new Redirects(store);
  const weighed = readAhead(db, notes, ({ qualifier, value }) => weigh(store, watcher, qualifier, value, redirects));
  for await (const [, weighings] of weighed) {
    options.signal?.throwIfAborted();
    for (const each of weighings) added.push(each);
  }
  if (notes.length === 0) return false;

  let [next, draft]: [Partial<DraftState>, Message | undefined] = [{ ...state }, undefined];
  if (added[0]) {
    const first = added[0].item.time;
    const old = (await table.value(id, 'draft', '')) ?? { id: randomUUID(), counts: {}, items: [], omitted: 0 };
    const since = Math.min(first, options.since ?? first, 'since' in old ? old.since : first);
    draft = await withItems(store, watcher, { ...old, since }, added, options.signal);
    next = { changes: sizeOf(draft), dueAt: state?.dueAt ?? (alert?.digest ? nextTimeOfDay(alert.digest, first) : 0) };
  }
  const batch = batchAfter(store, watcher, state, next);
  if (draft) batch.put(table, id, { draft: { '': draft } });
  for (const { qualifier } of notes) batch.delete(table, row, { family: 'note', qualifier });
  await batch.commit();
  return notes.length === limits.notesPerBatch;
}

async function queueIfDue(store: Store, watcher: Watcher, now: number): Promise<boolean> {
  const { db, alerts } = store.tables;
  const [{ table }, { id }] = [alerts, watcher];
  const state = await table.value(id, 'state', '');
  if (state?.dueAt === undefined || state.dueAt > now) return false;
  const [draft, waiting] = [await table.value(id, 'draft', ''), await table.columns(id, 'outbox').toArray()];
  if (waiting.length >= limits.outboxMessages) return false;
  const batch = batchAfter(store, watcher, state, {}).delete(table, id, { family: 'draft' });
  // The order holds even if the clock has been set back.
  const time = Math.max(db.timestamp(), (waiting.at(-1)?.qualifier ?? 0) + 1);
  if (draft) batch.put(table, id, { outbox: [[time, sizeOf(draft)]], message: [[time, draft]] });
  await batch.commit();
  return false;
}

/** Runs a step until it says that there is no more to do, and again whenever another process has come first. */
export async function repeat(step: () => Promise<boolean>): Promise<void> {
  for (let more = true; more; ) {
    more = await step().catch((error: unknown) => {
      if (error instanceof WebtableError && error.code === 'CONFLICT') return true;
      throw error;
    });
  }
}

/** Makes a watcher's notes in some rows into one message, or adds them to its digest. */
export function gather(store: Store, watcher: Watcher, rows: readonly string[], options: Gathering): Promise<void> {
  // No page's row key has a space.
  return store.locks.run(`draft ${watcher.id}`, async () => {
    // A digest that is overdue goes as it is, and these notes start the next.
    if (watcher.alert?.digest) await repeat(() => queueIfDue(store, watcher, options.now));
    for (const row of rows) await repeat(() => gatherSome(store, watcher, row, options));
    await repeat(() => queueIfDue(store, watcher, options.now));
  });
}
