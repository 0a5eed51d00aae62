import { invalid, quote } from '@webtable/content/input';
import { formatTime, type History, type ValueOptions } from '@webtable/history';
import { areaOfPage, pagesMeant, VALUE_COLUMNS } from '@webtable/service/views';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, endTime, startTime, wholeNumber } from '../command.ts';
import { reading } from '../database.ts';
import { emit, tell } from '../terminal/output.ts';
import { csvOption, startCsv } from './lists.ts';

interface ValuesFlags extends CommonOptions, Omit<ValueOptions, 'under'> {
  readonly page?: boolean;
  readonly limit?: number;
  readonly csv?: boolean;
}

/** Wider values do not push the rest of each line along. */
const ALIGNED_CHARS = 30;

async function whyNone(history: History, typed: string | undefined, { under, field }: ValueOptions): Promise<string> {
  const names = [...new Set((await history.values({ under })).map((value) => value.field))].sort();
  if (names.length === 0)
    return `No field has a value${typed ? ` under ${typed}` : ''}. To add one, run: webtable rules SITE --field price=.price`;
  if (field !== undefined && !names.includes(field))
    return `The field ${quote(field)} has no value there. These do: ${names.join(', ')}.`;
  return 'No value changed in that time.';
}

function values(typed: string | undefined, flags: ValuesFlags): Promise<void> {
  const { db, json, csv, field, since, until, limit, page } = flags;
  if ((since ?? -Infinity) > (until ?? Infinity)) throw invalid('--since is later than --until.');
  if (page && !typed) throw invalid('--page needs the URL of a page.');
  return reading(db, async (history) => {
    let under: ValueOptions['under'];
    if (typed) under = page ? [areaOfPage(await history.pages.resolve(typed))] : await pagesMeant(history, typed);
    const found = (await history.values({ under, field, since, until })).slice(0, limit);
    const printRow = csv && (await startCsv(VALUE_COLUMNS));
    const widthOf = (texts: readonly string[]): number =>
      texts.reduce((width, { length }) => Math.max(width, Math.min(length, ALIGNED_CHARS)), 0);
    const texts = found.map(({ text }) => text ?? '(gone)');
    const [nameChars, textChars] = [widthOf(found.map((value) => value.field)), widthOf(texts)];
    for (const [index, value] of found.entries()) {
      const row = { ...value, time: formatTime(value.time) };
      const line = [row.time, row.field.padEnd(nameChars), texts[index]?.padEnd(textChars), row.url];
      await (printRow ? printRow(row) : emit(json, row, line.join('  ')));
    }
    if (found.length === 0) tell(await whyNone(history, typed, { under, field }));
  });
}

export function addValuesCommand(program: Command): void {
  addCommand(
    program,
    'values [url]',
    "list each time that a field's value differed, newest first, for a page, a folder or a domain",
    'values example.org/shop/kettle',
    'values example.org --field price --since 2024 --csv',
  )
    .option('--field <name>', 'only this field')
    .option('--page', 'only the page itself, when its URL ends in a slash')
    .option('--since <time>', 'the earliest time', startTime)
    .option('--until <time>', 'the latest time', endTime)
    .option('--limit <n>', 'at most this many', wholeNumber(1))
    .addOption(csvOption())
    .action(values);
}
