import path from 'node:path';
import { type CheckReport, check, type Database, type Loss, repair, WebtableError } from '@webtable/engine';
import { PAGES_TABLE } from '@webtable/history';
import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../command.ts';
import { findDamagedPages, printDamagedPages, remedies } from '../history/damage.ts';
import { counted, emit, print, tell } from '../terminal/output.ts';
import { keyAsJson } from './literals.ts';
import { EDITING, READING, withDatabase } from './opening.ts';

function lossAsJson({ fromRow, toRow, ...loss }: Loss): object {
  return { ...loss, fromRow: fromRow && keyAsJson(fromRow), toRow: toRow && keyAsJson(toRow) };
}

async function salvage({ db, json }: CommonOptions, report: CheckReport, into: string): Promise<void> {
  const lost = await repair(db, into);
  const directory = path.resolve(into);
  if (!json) for (const { message } of lost) await print(message);
  const damagedPages = lost.length > 0 ? await findDamagedPages(into) : [];
  if (!json) await printDamagedPages(damagedPages);
  const outcome =
    lost.length > 0 ? `Salvaged the rest into ${directory}` : `Lost nothing, and wrote a sound copy to ${directory}`;
  await emit(json, { ...report, directory, lost: lost.map(lossAsJson), damagedPages }, outcome);
  if (lost.some(({ table }) => table?.startsWith(PAGES_TABLE)))
    tell('Run "webtable reindex" on it, to make again what is derived from the visits and bodies.');
  for (const remedy of remedies(damagedPages.map((page) => ({ ...page, needsReindex: false })))) tell(remedy);
}

async function verify(options: CommonOptions & { readonly repair?: string }): Promise<void> {
  const report = await check(options.db);
  const { files, bytes, problems } = report;
  if (!options.json) for (const problem of problems) await print(problem);
  if (options.repair !== undefined) return salvage(options, report, options.repair);
  const damagedPages = problems.length === 0 ? await findDamagedPages(options.db) : [];
  const checked = `Checked the manifest, the log and ${counted(files, 'sorted file')} of ${counted(bytes, 'byte')}`;
  if (problems.length + damagedPages.length === 0)
    return emit(options.json, { ...report, damagedPages }, `${checked}, and found no damage.`);
  await (options.json ? print(JSON.stringify({ ...report, damagedPages })) : printDamagedPages(damagedPages));
  throw new WebtableError(
    'CORRUPT',
    problems.length > 0
      ? `Found ${counted(problems.length, 'damaged file')}. Restore a backup, or salvage the rest with "webtable check --repair DIR".`
      : [`Found ${counted(damagedPages.length, 'damaged page')}.`, ...remedies(damagedPages)].join(' '),
  );
}

async function backup(into: string, { db: location, json }: CommonOptions): Promise<void> {
  await withDatabase(location, READING, (db) => db.backup(into));
  const directory = path.resolve(into);
  await emit(json, { directory }, `Wrote a verified backup to ${directory}`);
}

async function storedBytes(db: Database, name: string | undefined): Promise<number> {
  const tables = (await db.tables()).filter((table) => name === undefined || table.name === name);
  return tables.flatMap((table) => table.families).reduce((sum, family) => sum + family.storedBytes, 0);
}

function compact(name: string | undefined, { db: location, json }: CommonOptions): Promise<void> {
  return withDatabase(location, EDITING, async (db) => {
    // Sizes leave out what is only in the log.
    await db.flush();
    const bytesBefore = await storedBytes(db, name);
    await db.compact(name);
    const bytesAfter = await storedBytes(db, name);
    const line = `Compacted ${counted(bytesBefore, 'byte')} of cells to ${counted(bytesAfter, 'byte')}.`;
    await emit(json, { bytesBefore, bytesAfter }, line);
  });
}

export function addUpkeepCommands(program: Command): void {
  addCommand(
    program,
    'check',
    "verify every checksum in the database, and that each page has its versions' bodies",
    'check',
    'check --repair webtable-repaired',
  )
    .option('--repair <dir>', 'salvage what is readable into a new directory, and list what was lost')
    .action(verify);
  addCommand(
    program,
    'backup <dir>',
    'write a verified copy to a new directory, even while another process writes',
    'backup backups/2024-06-30',
  ).action(backup);
  addCommand(
    program,
    'compact [table]',
    'give back the space of deleted and expired cells',
    'compact',
    'compact pages --db data',
  ).action(compact);
}
