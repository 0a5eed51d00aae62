import path from 'node:path';
import { type CheckReport, check, type Loss, repair, WebtableError } from '@webtable/engine';
import { PAGES_TABLE } from '@webtable/history';
import { readDatabase } from '@webtable/service';
import { keyAsJson } from '@webtable/service/views';
import type { Command } from 'commander';
import { addCommand, type CommonOptions } from '../command.ts';
import { runCommand } from '../database.ts';
import { findDamagedPages, printDamagedPages, remedies } from '../history/damage.ts';
import { counted, emit, print, tell } from '../terminal/output.ts';

const countedIndexes = (count: number): string => `${count} ${count === 1 ? 'index' : 'indexes'}`;

function lossAsJson({ fromRow, toRow, ...loss }: Loss): object {
  return { ...loss, fromRow: fromRow && keyAsJson(fromRow), toRow: toRow && keyAsJson(toRow) };
}

async function salvage({ db, json }: CommonOptions, report: CheckReport, into: string): Promise<void> {
  const lost = await repair(db, into);
  const directory = path.resolve(into);
  if (!json) for (const { message } of lost) await print(message);
  const damagedPages = lost.length > 0 ? await findDamagedPages(into) : [];
  if (!json) await printDamagedPages(damagedPages);
  const copy = report.indexes?.problems.length ? 'a copy, whose indexes must still be rebuilt,' : 'a sound copy';
  const outcome =
    lost.length > 0 ? `Salvaged the rest into ${directory}` : `Lost nothing, and wrote ${copy} to ${directory}`;
  await emit(json, { ...report, directory, lost: lost.map(lossAsJson), damagedPages }, outcome);
  if (lost.some(({ table }) => table?.startsWith(PAGES_TABLE)))
    tell('Run "webtable reindex" on it, to make again what is derived from the visits and bodies.');
  for (const remedy of remedies(damagedPages.map((page) => ({ ...page, needsReindex: false })))) tell(remedy);
}

async function verify(options: CommonOptions & { readonly repair?: string }): Promise<void> {
  const report = await check(options.db);
  const { files, cells, bytes, problems } = report;
  if (!options.json) for (const problem of problems) await print(problem);
  const unverified = report.indexes?.unverified ?? [];
  if (!options.json) for (const note of unverified) await print(note);
  if (options.repair !== undefined) return salvage(options, report, options.repair);
  const damagedPages = problems.length === 0 ? await findDamagedPages(options.db) : [];
  const { checked: indexes = 0, problems: wrong = [] } = report.indexes ?? {};
  const read = [
    ...(cells === undefined ? ['the manifest', 'the log'] : []),
    `${cells === undefined ? counted(files, 'sorted file') : counted(cells, 'cell')} of ${counted(bytes, 'byte')}`,
    ...(indexes > 0 ? [countedIndexes(indexes)] : []),
  ];
  const checked = `Checked ${new Intl.ListFormat('en-GB').format(read)}`;
  if (problems.length + damagedPages.length === 0)
    return emit(options.json, { ...report, damagedPages }, `${checked}, and found no damage.`);
  await (options.json ? print(JSON.stringify({ ...report, damagedPages })) : printDamagedPages(damagedPages));
  if (wrong.length > 0)
    throw new WebtableError(
      'CORRUPT',
      `Found ${countedIndexes(wrong.length)} to rebuild. The files and their rows are sound.`,
    );
  if (cells !== undefined && problems.length > 0)
    throw new WebtableError(
      'CORRUPT',
      'Found damaged values. Write them again or delete them, or restore a backup with "webtable copy".',
    );
  throw new WebtableError(
    'CORRUPT',
    problems.length > 0
      ? `Found ${counted(problems.length, 'damaged file')}. Restore a backup, or salvage the rest with "webtable check --repair DIR".`
      : [`Found ${counted(damagedPages.length, 'damaged page')}.`, ...remedies(damagedPages)].join(' '),
  );
}

async function backup(into: string, { db: location, json }: CommonOptions): Promise<void> {
  await readDatabase(location, (db) => db.backup(into));
  const directory = path.resolve(into);
  await emit(json, { directory }, `Wrote a verified backup to ${directory}`);
}

async function compact(
  table: string | undefined,
  { db, json, quick }: CommonOptions & { quick?: boolean },
): Promise<void> {
  const sizes = await runCommand(db, 'compact', { table, quick });
  const line = `Compacted ${counted(sizes.bytesBefore, 'byte')} of cells to ${counted(sizes.bytesAfter, 'byte')}.`;
  await emit(json, sizes, line);
}

export function addUpkeepCommands(program: Command): void {
  addCommand(
    program,
    'check',
    "verify every checksum and index in the database, and that each page has its versions' bodies",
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
    'give back the space of deleted and expired cells, and compress the rest as far as it goes',
    'compact',
    'compact pages --db data',
  )
    .option('--quick', 'take a tenth of the time, and leave pages about a sixth larger')
    .action(compact);
}
