// Takes erased pages out of the alerts that have yet to be sent.
import { randomUUID } from 'node:crypto';
import { type Batch, WebtableError } from '@webtable/engine';
import { pageKey } from '@webtable/engine/web';
import { Batches } from '../derived/batches.ts';
import type { Message } from '../schema/alerts.ts';
import { type Area, inAreas } from '../schema/site.ts';
import type { Tables } from '../schema/tables.ts';

const sizeOf = ({ items, omitted }: Message): number => items.length + omitted;

/** Undefined if the message tells of none of those pages. */
function without(message: Message, areas: readonly Area[]): Message | undefined {
  const erased = new Set(message.items.filter(({ url }) => inAreas(areas, pageKey(url))));
  if (erased.size === 0) return undefined;
  const counts = { ...message.counts };
  for (const { kind } of erased) {
    counts[kind] = (counts[kind] ?? 1) - 1;
    if (counts[kind] === 0) delete counts[kind];
  }
  return { ...message, counts, items: message.items.filter((item) => !erased.has(item)) };
}

/** Each commits only if no other process has gathered into the draft, or sent the message, since it was read. */
async function* editsOf({ db, alerts: { table } }: Tables, id: string, areas: readonly Area[]): AsyncGenerator<Batch> {
  const state = await table.value(id, 'state', '');
  const stored = await table.value(id, 'draft', '');
  const draft = stored && without(stored, areas);
  if (draft) {
    const [changes, revision] = [sizeOf(draft), randomUUID()];
    const batch = db.batch().expect(table, id, 'state', '', state);
    if (changes > 0)
      yield batch.put(table, id, { draft: { '': draft }, state: { '': { ...state, changes, revision } } });
    else yield batch.delete(table, id, { family: 'draft' }).put(table, id, { state: { '': { revision } } });
  }
  for await (const { qualifier, value } of table.columns(id, 'message')) {
    const message = without(value, areas);
    if (!message) continue;
    const [changes, batch] = [sizeOf(message), db.batch().expect(table, id, 'message', qualifier, value)];
    if (changes > 0) yield batch.put(table, id, { message: [[qualifier, message]], outbox: [[qualifier, changes]] });
    else
      yield batch
        .delete(table, id, { family: 'message', qualifier })
        .delete(table, id, { family: 'outbox', qualifier });
  }
}

/** For sites that have been forgotten. A webhook's state names the sites that it had. */
export async function eraseSeedsFromAlerts(tables: Tables, areas: readonly Area[]): Promise<void> {
  const { table } = tables.alerts;
  try {
    for await (const id of table.keys({ families: ['state'] })) {
      const state = await table.value(id, 'state', '');
      const seeds = state?.seeds?.filter((seed) => !inAreas(areas, pageKey(seed)));
      if (seeds?.length === state?.seeds?.length) continue;
      const batch = tables.db.batch().expect(table, id, 'state', '', state);
      await batch.put(table, id, { state: { '': { ...state, seeds, revision: randomUUID() } } }).commit();
    }
  } catch (error) {
    if (!(error instanceof WebtableError && error.code === 'CONFLICT')) throw error;
    await eraseSeedsFromAlerts(tables, areas);
  }
}

export async function eraseFromAlerts(tables: Tables, areas: readonly Area[]): Promise<void> {
  const { table } = tables.alerts;
  const writes = new Batches(tables);
  for await (const row of table.keys({ families: ['note'] }))
    for await (const { qualifier } of table.columns(row, 'note'))
      if (inAreas(areas, qualifier[1]))
        await writes.add((batch) => batch.delete(table, row, { family: 'note', qualifier }));
  await writes.commit();
  try {
    for await (const id of table.keys({ families: ['draft', 'message'] }))
      for await (const batch of editsOf(tables, id, areas)) await batch.commit();
  } catch (error) {
    if (!(error instanceof WebtableError && error.code === 'CONFLICT')) throw error;
    await eraseFromAlerts(tables, areas);
  }
}
