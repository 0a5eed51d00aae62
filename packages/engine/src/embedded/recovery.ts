import { fileName } from './disk/directory.ts';
import { writeManifestCopy } from './disk/manifest.ts';
import { LogReader } from './log/log-reader.ts';
import type { Tablet } from './tablet.ts';
import { Flusher } from './upkeep/flusher.ts';
import { ManifestKeeper } from './upkeep/manifest-keeper.ts';

function replay(tablet: Tablet): boolean {
  const reader = new LogReader(tablet.directory, tablet.manifest);
  try {
    reader.catchUp(tablet, tablet.manifest);
    return reader.clean && tablet.memtables.length === 1;
  } finally {
    reader.close();
  }
}

/** Replays the logs for a new writer, and leaves the tablet with one memtable whose log can be appended to. */
export async function recover(tablet: Tablet): Promise<void> {
  const { directory, manifest } = tablet;
  const clean = replay(tablet);

  // The last writer may have died before its manifest was durable, and then the older one still needs its files.
  await directory.sync();
  await writeManifestCopy(directory, manifest);
  const named = new Set(manifest.files.map((file) => file.number));
  for (const number of directory.numbers('cells'))
    if (!named.has(number)) await directory.discard(fileName('cells', number));
  const logs = directory.numbers('log');
  for (const number of logs) if (number < manifest.log) await directory.discard(fileName('log', number));
  if (clean && logs.at(-1) === manifest.log) return;

  // A power loss can take the log that follows a sealed one. The flush names it in a manifest, so it has to exist.
  if (!logs.includes(tablet.active.log)) directory.create(fileName('log', tablet.active.log)).close();

  // An unsynced tail may be in the page cache only, even after another sync. Writing it again is the one sure way.
  const fresh = Math.max(tablet.active.log, ...logs) + 1;
  directory.create(fileName('log', fresh)).close();
  tablet.rotate(fresh);
  await new Flusher(tablet, new ManifestKeeper(tablet), () => {}).flush();
}
