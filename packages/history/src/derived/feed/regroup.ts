import { readAhead } from '../../cluster.ts';
import { limits } from '../../limits.ts';
import type { Store } from '../../record/store.ts';
import type { ChangeKey } from '../../schema/feed.ts';
import type { ChangeKind } from '../../schema/model.ts';
import { GLOBAL_ROW, minuteOf } from '../../schema/pending.ts';
import { ALL_HOSTS, hostKey } from '../../schema/tables.ts';
import { Batches } from '../batches.ts';
import type { Failures } from '../failures.ts';
import { differenceAt } from './difference.ts';
import { changesOf, deleteEntry } from './entries.ts';
import { Grouper, QUIET } from './grouper.ts';

/** A change's difference is worked out once, and goes when either of its versions does. */
function digestOf(store: Store, [time, key]: ChangeKey): Promise<string> {
  const { feed } = store.tables;
  return store.locks.run(key, async () => {
    const stored = await feed.value(key, 'difference', time);
    if (stored) return stored.digest;
    const difference = await differenceAt(store, key, time);
    if (!difference.lost) await feed.put(key, { difference: [[time, difference]] });
    return difference.digest;
  });
}

async function groupOf(store: Store, failures: Failures, member: ChangeKey, kind: ChangeKind): Promise<string> {
  const [time, key, cause] = member;
  if (cause === 'outage') return `${kind} outage ${hostKey(key)}`;
  const site = (await store.sites.ownerOf(key))?.seed ?? hostKey(key);
  const edit =
    kind === 'changed' ? await failures.attempt(key, 'compare the versions of', () => digestOf(store, member)) : '';
  return `${kind} ${edit ?? `${time} ${key}`} ${site}`;
}

/** Makes the feed's entries again, from the earliest time at which a change was added or removed, and counts the notes. */
export async function regroup(store: Store, failures: Failures): Promise<number> {
  const { signal } = failures;
  const { tables } = store;
  const { pending, feed, changes } = tables;
  const notes = await pending.columns(GLOBAL_ROW, 'minute').toArray();
  if (!notes[0]) return 0;
  const from = minuteOf(notes[0].qualifier);
  const writes = new Batches(tables);
  const longest = (await feed.value(ALL_HOSTS, 'longest', '')) ?? 0;
  const grouper = new Grouper(store, writes, longest);

  const recent = feed.columns(ALL_HOSTS, 'entry', { to: [from - QUIET - longest], reverse: true });
  for await (const { qualifier: name, value: entry } of recent) {
    signal?.throwIfAborted();
    if (name[0] >= from) await writes.add((batch) => deleteEntry(batch, tables, name, entry));
    else if (entry.lastTime >= from - QUIET) {
      const members: ChangeKey[] = [];
      for await (const chunk of changesOf(tables, name, entry)) members.push(...chunk.filter(([time]) => time < from));
      await grouper.resume(name, entry, members);
    }
  }
  const changed = changes.columns(ALL_HOSTS, 'change', { to: [from], reverse: true });
  const grouped = readAhead(
    tables.db,
    changed,
    (each) => groupOf(store, failures, each.qualifier, each.value.kind),
    limits.bodiesAtOnce,
  );
  for await (const [{ qualifier, value }, group] of grouped) {
    signal?.throwIfAborted();
    await grouper.add(qualifier, value.kind, group);
  }
  await grouper.finish();
  for (const { qualifier, timestamp } of notes)
    await writes.add((batch) => batch.delete(pending, GLOBAL_ROW, { family: 'minute', qualifier, until: timestamp }));
  await writes.commit();
  return notes.length;
}
