// When a site's webhook gets another URL, what waited for the old one goes to the new.
import { randomUUID } from 'node:crypto';
import type { Store } from '../record/store.ts';
import { type Message, noteRow, splitNoteRow } from '../schema/alerts.ts';
import { repeat, sizeOf } from './gather.ts';
import { limits } from './limits.ts';
import type { Watcher } from './watchers.ts';

/** The sites that a webhook had. Until it has made a message, only the pages in its notes can tell. */
async function seedsOf({ tables, sites }: Store, id: string, rows: readonly string[]): Promise<readonly string[]> {
  const { table } = tables.alerts;
  const stored = (await table.value(id, 'state', ''))?.seeds;
  if (stored) return stored;
  const seeds: string[] = [];
  for (const row of rows)
    for await (const { qualifier } of table.columns(row, 'note', { limit: 1 }))
      seeds.push(...(await sites.ownersOf(qualifier[1])).map(({ seed }) => seed));
  return seeds;
}

/** Moves the oldest message, or else the draft, and resolves to whether there was one. */
async function moveMessage({ tables }: Store, id: string, heirs: readonly Watcher[]): Promise<boolean> {
  const { table } = tables.alerts;
  const state = await table.value(id, 'state', '');
  const [queued] = await table.columns(id, 'message', { limit: 1 }).toArray();
  const message: Message | undefined = queued?.value ?? (await table.value(id, 'draft', ''));
  if (!message) return false;
  const time = queued?.qualifier ?? tables.db.timestamp();
  const batch = tables.db
    .batch()
    .expect(table, id, 'state', '', state)
    .put(table, id, { state: { '': { ...state, revision: randomUUID() } } });
  if (!queued) batch.delete(table, id, { family: 'draft' });
  for (const family of ['outbox', 'message'] as const) batch.delete(table, id, { family, qualifier: time });
  for (const heir of heirs) {
    batch.put(table, heir.id, { outbox: [[time, sizeOf(message)]], message: [[time, message]] });
    // The new URL may be wrong too, and be corrected before it has made a message of its own.
    if (!(await table.value(heir.id, 'state', '')))
      batch
        .expect(table, heir.id, 'state', '', undefined)
        .put(table, heir.id, { state: { '': { revision: randomUUID(), seeds: heir.seeds } } });
  }
  await batch.commit();
  return true;
}

async function moveNotes({ tables }: Store, row: string, heirs: readonly Watcher[]): Promise<boolean> {
  const { table } = tables.alerts;
  const notes = await table.columns(row, 'note', { limit: limits.notesPerBatch }).toArray();
  const batch = tables.db.batch();
  for (const { qualifier, value } of notes) {
    batch.delete(table, row, { family: 'note', qualifier });
    for (const { id } of heirs)
      batch.put(table, noteRow(id, splitNoteRow(row).crawl ?? ''), { note: [[qualifier, value]] });
  }
  await batch.commit();
  return notes.length === limits.notesPerBatch;
}

/** For an id that no watcher has any longer. Resolves to the webhooks that its sites have now, which get all that it had. */
export async function moveToNewWebhooks(store: Store, id: string, watchers: readonly Watcher[]): Promise<Watcher[]> {
  const rows = await store.tables.alerts.table.keys({ prefix: noteRow(id, '') }).toArray();
  const seeds = new Set(await seedsOf(store, id, rows));
  const heirs = watchers.filter((watcher) => watcher.seeds?.some((seed) => seeds.has(seed)));
  if (heirs.length === 0) return heirs;
  await repeat(() => moveMessage(store, id, heirs));
  for (const row of rows) await repeat(() => moveNotes(store, row, heirs));
  return heirs;
}
