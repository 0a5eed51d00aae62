import type { Database } from '@webtable/engine';
import { formatTime, History, invalid, isToCome, limits, PAGES_TABLE } from '@webtable/history';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, startTime } from '../command.ts';
import { EDITING, READING, withDatabase } from '../engine/opening.ts';
import { onFailure } from '../terminal/failure.ts';
import { counted, emit } from '../terminal/output.ts';

interface ClockFlags extends CommonOptions {
  readonly fix?: boolean;
  readonly at?: number;
}

/** Undefined for a database that has only a program's own tables. */
async function historyIn(db: Database): Promise<History | undefined> {
  return (await db.tables()).some(({ name }) => name === PAGES_TABLE) ? History.open(db) : undefined;
}

function show({ db: location, json }: ClockFlags): Promise<void> {
  return withDatabase(location, READING, async (db) => {
    const [jump, now, held] = [await (await historyIn(db))?.clock.check(), db.clockTime(), db.timestamp()];
    const ahead = isToCome(held, now);
    const said = ahead
      ? `The clock says ${formatTime(now)}, and the database's own timestamps are at ${formatTime(held)}. If the clock is right, "webtable clock --fix" sets them back.`
      : `The clock says ${formatTime(now)}, and nothing stored is dated after that.`;
    const facts = { now: formatTime(now), timestamp: formatTime(held), latestVisit: jump && formatTime(jump.latest) };
    await emit(json, { ...facts, jump: jump?.kind ?? (ahead ? 'was-ahead' : null) }, jump?.message ?? said);
    if (jump || ahead) process.exitCode = 1;
  });
}

function fix({ db: location, json, at }: ClockFlags): Promise<void> {
  return withDatabase(location, { ...EDITING, ...limits.engine }, async (db) => {
    const history = await historyIn(db);
    if (!history) {
      const reset = await db.resetClock();
      return emit(json, reset, `Moved ${counted(reset.cells, 'cell')} out of the future.`);
    }
    const { fixClock } = await import('@webtable/crawler');
    const fixed = await fixClock(history, { at, onFailure });
    const { visits, pages, estimated, unfinished } = fixed;
    const said = [
      `Moved ${counted(visits, 'visit')} of ${counted(pages, 'page')} out of the future.`,
      estimated > 0 && `No server had dated ${estimated.toLocaleString('en')} of them, so their times are estimates.`,
      unfinished &&
        "Some visits are still dated ahead, so the database's own timestamps are too. Run this again in five minutes.",
    ];
    await emit(json, fixed, said.filter(Boolean).join(' '));
  });
}

export function addClockCommand(program: Command): void {
  addCommand(
    program,
    'clock',
    'say whether anything stored is dated in the future, as after a crawl under a wrong clock',
    'clock',
    'clock --fix',
  )
    .option('--fix', 'move those visits to the times that their servers gave')
    .option('--at <time>', 'with --fix: when the visits that no server dated were made', startTime)
    .action((flags: ClockFlags) => {
      if (flags.at !== undefined && !flags.fix) throw invalid('--at is for --fix.');
      return flags.fix ? fix(flags) : show(flags);
    });
}
