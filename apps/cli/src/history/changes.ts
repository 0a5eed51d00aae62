import { invalid } from '@webtable/content/input';
import { CHANGE_KINDS, type ChangeKind, formatTime } from '@webtable/history';
import { type Command, Option } from 'commander';
import { addCommand, type CommonOptions, endTime, startTime, wholeNumber } from '../command.ts';
import { reading } from '../database.ts';
import { counted, emit, tell } from '../terminal/output.ts';
import { csvOption, requireStored, startCsv } from './lists.ts';

interface ChangesFlags extends CommonOptions {
  readonly since?: number;
  readonly until?: number;
  readonly kind?: readonly ChangeKind[];
  readonly major?: boolean;
  readonly limit?: number;
  readonly csv?: boolean;
}

const COLUMNS = ['time', 'kind', 'url', 'lastSeen', 'status', 'location', 'message', 'weight', 'reason'] as const;
const KIND_CHARS = Math.max(...CHANGE_KINDS.map((kind) => kind.length));

function changes(under: string | undefined, flags: ChangesFlags): Promise<void> {
  const { db, json, csv, since, until, kind: kinds, major, limit } = flags;
  if ((since ?? -Infinity) > (until ?? Infinity)) throw invalid('--since is later than --until.');
  return reading(db, async (history) => {
    await requireStored(history, under);
    const printRow = csv && (await startCsv(COLUMNS));
    let unweighed = 0;
    const options = { under, since, until, kinds, weight: major ? 'major' : undefined, limit } as const;
    for await (const change of history.changes(options)) {
      const { url, kind, location, message, weight, reason } = change;
      if (change.unweighed) unweighed++;
      const seen = kind === 'new' ? undefined : await history.pages.lastSeen(url, change.time);
      const lastSeen = seen === undefined ? undefined : formatTime(seen);
      const time = formatTime(change.time);
      const row = { url, time, kind, lastSeen, status: change.status, location, message, weight, reason };
      const line = [time, kind.padEnd(KIND_CHARS), url, location && `→ ${location}`, message];
      // Any other kind is major, and is its own reason.
      if (kind === 'changed') line.push(`${weight}: ${reason}`);
      if (lastSeen) line.push(`(last seen as it was ${lastSeen})`);
      await (printRow ? printRow(row) : emit(json, row, line.filter(Boolean).join('  ')));
    }
    if (unweighed > 0)
      tell(
        `Not weighed yet, and so listed as major: ${counted(unweighed, 'change')}. To weigh them, run: webtable reindex`,
      );
  });
}

export function addChangesCommand(program: Command): void {
  addCommand(
    program,
    'changes [url]',
    'list what a reader would notice has changed, newest first, under a URL or a domain',
    'changes example.org --since 7d --major',
    'changes --since 2024-01 --until 2024-06 --kind gone moved --csv',
  )
    .option('--since <time>', 'the earliest time', startTime)
    .option('--until <time>', 'the latest time', endTime)
    .addOption(new Option('--kind <kind...>', 'only these kinds').choices(CHANGE_KINDS))
    .option('--major', 'leave out minor changes, such as those to a menu, a footer or a counter')
    .option('--limit <n>', 'at most this many', wholeNumber(1))
    .addOption(csvOption())
    .action(changes);
}
