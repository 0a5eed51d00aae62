import { show } from '../../arguments.ts';
import { type Binary, TERMINATOR, toBytes, toText, unescapeBinary } from '../../keys/binary.ts';
import { type Catalog, type Store, type StoredTable, storesOf } from '../../schema/catalog.ts';
import { Layout } from '../../schema/layout.ts';
import { type Directory, fileName, MANIFEST } from '../disk/directory.ts';
import { FrameReader } from '../disk/frame.ts';
import { buildDatabase, requireDatabase } from '../disk/layout.ts';
import { type FileEntry, type Manifest, salvageManifest } from '../disk/manifest.ts';
import { Memtable } from '../memory/memtable.ts';
import { writeMerged } from '../merge/write-merged.ts';
import { SortedFileWriter } from '../sorted/file-writer.ts';
import { type Gap, salvageFile } from './salvage-file.ts';
import { salvageLogs } from './salvage-logs.ts';

/** Something that could not be salvaged. Where newer cells or deletions were lost, older cells show again. */
export interface Loss {
  readonly file: string;
  /** Absent for a log, which holds writes to any table. */
  readonly table?: string;
  readonly family?: string;
  /** The rows between these two, both included, may be affected. An absent bound is open. They are the table's row keys, of whatever type. */
  readonly fromRow?: string | Uint8Array;
  readonly toRow?: string | Uint8Array;
  readonly message: string;
}

function rowKeyNear(table: StoredTable, key: Binary | undefined): string | Uint8Array | undefined {
  if (key === undefined) return undefined;
  const end = key.indexOf(TERMINATOR);
  // Part of an encoded integer or tuple says nothing, so that bound is left open.
  if (typeof table.rowKey !== 'string') return end < 0 ? undefined : (Layout.of(table).rows.decode(key) as never);
  const bytes = unescapeBinary(end < 0 ? key : key.slice(0, end));
  return table.rowKey === 'text' ? toText(bytes) : toBytes(bytes);
}

/** Nothing for an index's files, since indexes are rebuilt. */
function describe(catalog: Catalog, { number, store }: FileEntry, gap: Gap): Loss[] {
  const file = fileName('cells', number);
  return catalog.tables.flatMap((table) =>
    table.families
      .filter((family) => family.id === store)
      .map((family) => {
        const [fromRow, toRow] = [rowKeyNear(table, gap.after), rowKeyNear(table, gap.upTo)];
        const rows = `${fromRow === undefined ? 'the first row' : show(fromRow)} to ${toRow === undefined ? 'the last row' : show(toRow)}`;
        const message = `${file}: lost some ${gap.of} of family "${family.name}" in table "${table.name}", from ${rows}.`;
        return { file, table: table.name, family: family.name, fromRow, toRow, message };
      }),
  );
}

async function rewrite(
  source: Directory,
  target: Directory,
  entry: FileEntry,
  store: Store,
): Promise<{ copy?: FileEntry; gaps: Gap[] }> {
  const file = source.find(fileName('cells', entry.number));
  if (!file) return { gaps: [{ of: 'cells or deletions' }] };
  const writer = new SortedFileWriter(target, entry.number, store);
  try {
    const gaps = await salvageFile(new FrameReader(file, entry.number), entry, writer);
    return { copy: await writer.finish(), gaps };
  } catch (error) {
    await writer.abandon();
    throw error;
  } finally {
    file.close();
  }
}

function withIndexesUnbuilt(catalog: Catalog): Catalog {
  const tables = catalog.tables.map((table) => ({
    ...table,
    indexes: table.indexes.map((index) => ({ ...index, built: false })),
  }));
  return { ...catalog, tables };
}

async function salvage(source: Directory, target: Directory, lost: Loss[]): Promise<Partial<Manifest>> {
  const { manifest, damage } = salvageManifest(source);
  // A release that keeps no copy of the manifest may have written since, and only the manifest says what a file holds.
  const unknown = damage ? source.numbers('cells').filter((number) => number >= manifest.nextFile) : [];
  for (const file of unknown.map((number) => fileName('cells', number)))
    lost.push({ file, message: `${file}: left out, because it is newer than the copy of the manifest.` });
  const { commits, gaps } = salvageLogs(source, manifest);
  lost.push(...gaps.map(({ file, where }) => ({ file, message: `${file}: lost the writes logged from ${where}.` })));
  const memtable = new Memtable(manifest.log, manifest.sequence);
  for (const commit of commits) memtable.replay(commit);
  const recent = memtable.snapshot();
  if ([...recent.keys()].some((store) => store >= manifest.catalog.nextId))
    lost.push({ file: MANIFEST, message: `${MANIFEST}: lost the tables and families that are newer than its copy.` });
  const clock = commits.reduce((latest, commit) => Math.max(latest, commit.clock), manifest.clock);

  const files: FileEntry[] = [];
  let { nextFile } = manifest;
  let whole = lost.length === 0;
  for (const store of storesOf(manifest.catalog)) {
    const layer = recent.get(store.id);
    const top = layer && (await writeMerged(target, nextFile++, { store, layers: [layer], bottom: false, now: clock }));
    if (top) files.push(top);
    for (const entry of manifest.files.filter((file) => file.store === store.id)) {
      const { copy, gaps } = await rewrite(source, target, entry, store);
      if (copy) files.push(copy);
      if (gaps.length > 0) whole = false;
      lost.push(...gaps.flatMap((gap) => describe(manifest.catalog, entry, gap)));
    }
  }
  return { files, nextFile, clock, catalog: whole ? manifest.catalog : withIndexesUnbuilt(manifest.catalog) };
}

/** Builds a sound database in `target` from all that can be read in `source`, whose files it leaves as they are. */
export async function repairDirectory(source: Directory, target: Directory): Promise<Loss[]> {
  requireDatabase(source);
  // A newer format or a lost manifest is refused before anything is created.
  salvageManifest(source);
  const unlock = await source.fs.lock(source.path);
  try {
    const lost: Loss[] = [];
    await buildDatabase(target, () => salvage(source, target, lost));
    return lost;
  } finally {
    await unlock();
  }
}
