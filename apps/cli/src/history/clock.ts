import { invalid } from '@webtable/content/input';
import { formatTime, History, isToCome, PAGES_TABLE } from '@webtable/history';
import { readDatabase } from '@webtable/service';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, startTime } from '../command.ts';
import { runCommand } from '../database.ts';
import { counted, emit } from '../terminal/output.ts';

interface ClockFlags extends CommonOptions {
  readonly fix?: boolean;
  readonly at?: number;
}

function show({ db: location, json }: ClockFlags): Promise<void> {
  return readDatabase(location, async (db) => {
    const history = (await db.tables()).some(({ name }) => name === PAGES_TABLE) ? await History.open(db) : undefined;
    const [jump, now, held] = [await history?.clock.check(), db.clockTime(), db.timestamp()];
    const ahead = isToCome(held, now);
    const said = ahead
      ? `The clock says ${formatTime(now)}, and the database's own timestamps are at ${formatTime(held)}. If the clock is right, "webtable clock --fix" sets them back.`
      : `The clock says ${formatTime(now)}, and nothing stored is dated after that.`;
    const facts = { now: formatTime(now), timestamp: formatTime(held), latestVisit: jump && formatTime(jump.latest) };
    await emit(json, { ...facts, jump: jump?.kind ?? (ahead ? 'was-ahead' : null) }, jump?.message ?? said);
    if (jump || ahead) process.exitCode = 1;
  });
}

async function fix({ db, json, at }: ClockFlags): Promise<void> {
  const fixed = await runCommand(db, 'fixClock', { at });
  if ('cells' in fixed) return emit(json, fixed, `Moved ${counted(fixed.cells, 'cell')} out of the future.`);
  const { visits, pages, estimated, unfinished } = fixed;
  const said = [
    `Moved ${counted(visits, 'visit')} of ${counted(pages, 'page')} out of the future.`,
    estimated > 0 && `No server had dated ${estimated.toLocaleString('en')} of them, so their times are estimates.`,
    unfinished &&
      "Some visits are still dated ahead, so the database's own timestamps are too. Run this again in five minutes.",
  ];
  await emit(json, fixed, said.filter(Boolean).join(' '));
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
