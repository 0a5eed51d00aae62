import { limits } from '../limits.ts';
import type { ChangeKind } from '../model.ts';
import { readAhead } from '../read-ahead.ts';
import { Batches } from '../settling/batches.ts';
import type { Failures } from '../settling/failures.ts';
import { minuteOf, SHARED } from '../settling/pending.ts';
import type { Parts } from '../settling/settler.ts';
import { ALL_HOSTS, hostKey } from '../tables.ts';
import { differenceAt } from './difference.ts';
import { deleteEntry, membersOf } from './entries.ts';
import { Grouper, QUIET } from './grouper.ts';
import type { Member } from './schema.ts';

/** A change's difference is worked out once, and goes when either of its versions does. */
function digestOf(parts: Parts, [time, key]: Member): Promise<string> {
  const { feed } = parts.tables;
  return parts.turns.take(key, async () => {
    const stored = await feed.value(key, 'difference', time);
    if (stored) return stored.digest;
    const difference = await differenceAt(parts, key, time);
    if (!difference.lost) await feed.put(key, { difference: [[time, difference]] });
    return difference.digest;
  });
}

async function groupOf(parts: Parts, failures: Failures, member: Member, kind: ChangeKind): Promise<string> {
  const [time, key, cause] = member;
  if (cause === 'outage') return `${kind} outage ${hostKey(key)}`;
  const site = (await parts.sites.ownerOf(key))?.seed ?? hostKey(key);
  const edit =
    kind === 'changed' ? await failures.attempt(key, 'compare the versions of', () => digestOf(parts, member)) : '';
  return `${kind} ${edit ?? `${time} ${key}`} ${site}`;
}

/** Makes the feed's entries again, from the earliest time at which a change was added or removed, and counts the notes. */
export async function regroup(parts: Parts, failures: Failures): Promise<number> {
  const { signal } = failures;
  const { tables } = parts;
  const { pending, feed, changes } = tables;
  const notes = await pending.columns(SHARED, 'minute').toArray();
  if (!notes[0]) return 0;
  const from = minuteOf(notes[0].qualifier);
  const writes = new Batches(tables);
  const longest = (await feed.value(ALL_HOSTS, 'longest', '')) ?? 0;
  const grouper = new Grouper(parts, writes, longest);

  const recent = feed.columns(ALL_HOSTS, 'entry', { to: [from - QUIET - longest], reverse: true });
  for await (const { qualifier: name, value: entry } of recent) {
    signal?.throwIfAborted();
    if (name[0] >= from) await writes.add((batch) => deleteEntry(batch, tables, name, entry));
    else if (entry.lastTime >= from - QUIET) {
      const members: Member[] = [];
      for await (const run of membersOf(tables, name, entry)) members.push(...run.filter(([time]) => time < from));
      await grouper.resume(name, entry, members);
    }
  }
  const changed = changes.columns(ALL_HOSTS, 'change', { to: [from], reverse: true });
  const grouped = readAhead(
    tables.db,
    changed,
    (each) => groupOf(parts, failures, each.qualifier, each.value.kind),
    limits.bodiesAtOnce,
  );
  for await (const [{ qualifier, value }, group] of grouped) {
    signal?.throwIfAborted();
    await grouper.add(qualifier, value.kind, group);
  }
  await grouper.finish();
  for (const { qualifier, timestamp } of notes)
    await writes.add((batch) => batch.delete(pending, SHARED, { family: 'minute', qualifier, until: timestamp }));
  await writes.commit();
  return notes.length;
}
