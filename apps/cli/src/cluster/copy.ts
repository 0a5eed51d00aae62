import { invalid } from '@webtable/content/input';
import { type CopyProgress, copy, showLocation } from '@webtable/engine';
import type { Command } from 'commander';
import { counted, emit, tell } from '../terminal/output.ts';
import { redact } from '../terminal/secrets.ts';
import { stopSignal } from '../terminal/signals.ts';
import { StatusLine } from '../terminal/status-line.ts';

interface Options {
  readonly from?: string;
  readonly to?: string;
  readonly json?: boolean;
}

/** With one side named by a flag, the other is WEBTABLE_DB, whose password other users of the machine cannot see. */
function sidesOf(places: readonly (string | undefined)[], { from, to }: Options): [from: string, to: string] {
  const flagged = from !== undefined || to !== undefined;
  const other = process.env.WEBTABLE_DB;
  const [source, target] = flagged ? [from ?? other, to ?? other] : places;
  if (source && target && !(flagged && places[0] !== undefined)) return [source, target];
  throw invalid('Give copy both places, or set WEBTABLE_DB to one and name the other with --from or --to.');
}

async function run(first: string | undefined, second: string | undefined, options: Options): Promise<void> {
  const [from, to] = sidesOf([first, second], options);
  const shown = redact(showLocation(to));
  const signal = stopSignal();
  let line = 'starting';
  const onProgress = ({ phase, table, cells }: CopyProgress): void => {
    line = `${counted(cells, 'cell')}; ${phase} ${table}`;
  };
  const status = new StatusLine(() => line);
  try {
    const report = await copy(from, to, { signal, onProgress }).finally(() => status.end());
    const { tables, cells, written } = report;
    const before = written < cells ? ` ${counted(cells - written, 'cell')} had been copied before.` : '';
    await emit(
      options.json,
      { ...report, to: shown },
      `Copied and verified ${counted(tables, 'table')} of ${counted(cells, 'cell')} in ${shown}.${before}`,
    );
  } catch (error) {
    if (error !== signal.reason) throw error;
    tell('Stopped. The same command copies the rest.');
    process.exitCode = 130;
  }
}

export function addCopyCommand(program: Command): void {
  program
    .command('copy [from] [to]')
    .description('copy a database with every version, to or from a cluster, and verify it; run again, it resumes')
    .option('--from <location>', 'copy this into the database in WEBTABLE_DB')
    .option('--to <location>', 'copy the database in WEBTABLE_DB to here')
    .option('--json', 'print JSON Lines')
    .addHelpText(
      'after',
      '\nExamples:\n  webtable copy webtable-data mongodb://127.0.0.1:27100/webtable\n  webtable copy --to backups/2024-06-30',
    )
    .action(run);
}
