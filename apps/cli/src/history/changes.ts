import { invalid } from '@webtable/content/input';
import { CHANGE_KINDS, type ChangeKind, formatTime } from '@webtable/history';
import { type Command, Option } from 'commander';
import { addCommand, type CommonOptions, endTime, startTime, wholeNumber } from '../command.ts';
import { reading } from '../database.ts';
import { emit } from '../terminal/output.ts';
import { csvOption, requireStored, startCsv } from './lists.ts';

interface ChangesFlags extends CommonOptions {
  readonly since?: number;
  readonly until?: number;
  readonly kind?: readonly ChangeKind[];
  readonly limit?: number;
  readonly csv?: boolean;
}

const COLUMNS = ['time', 'kind', 'url', 'lastSeen', 'status', 'location', 'message'] as const;
const KIND_CHARS = Math.max(...CHANGE_KINDS.map((kind) => kind.length));

function changes(under: string | undefined, flags: ChangesFlags): Promise<void> {
  const { db, json, csv, since, until, kind: kinds, limit } = flags;
  if ((since ?? -Infinity) > (until ?? Infinity)) throw invalid('--since is later than --until.');
  return reading(db, async (history) => {
    await requireStored(history, under);
    const printRow = csv && (await startCsv(COLUMNS));
    for await (const change of history.changes({ under, since, until, kinds, limit })) {
      const { url, kind, location, message } = change;
      const seen = kind === 'new' ? undefined : await history.pages.lastSeen(url, change.time);
      const lastSeen = seen === undefined ? undefined : formatTime(seen);
      const time = formatTime(change.time);
      const row = { url, time, kind, lastSeen, status: change.status, location, message };
      const line = [time, kind.padEnd(KIND_CHARS), url, location && `→ ${location}`, message];
      if (lastSeen) line.push(`(last seen as it was ${lastSeen})`);
      await (printRow ? printRow(row) : emit(json, row, line.filter(Boolean).join('  ')));
    }
  });
}

export function addChangesCommand(program: Command): void {
  addCommand(
    program,
    'changes [url]',
    'list what a reader would notice has changed, newest first, under a URL or a domain',
    'changes example.org --since 7d',
    'changes --since 2024-01 --until 2024-06 --kind gone moved --csv',
  )
    .option('--since <time>', 'the earliest time', startTime)
    .option('--until <time>', 'the latest time', endTime)
    .addOption(new Option('--kind <kind...>', 'only these kinds').choices(CHANGE_KINDS))
    .option('--limit <n>', 'at most this many', wholeNumber(1))
    .addOption(csvOption())
    .action(changes);
}
