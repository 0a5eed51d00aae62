import { hunksOf, unifiedLines } from '@webtable/content/diff';
import { formatTime, type Version } from '@webtable/history';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, endTime } from '../command.ts';
import { reading } from '../database.ts';
import { print, printable, tell, write } from '../terminal/output.ts';

const COLOURS: Readonly<Record<string, number>> = { '-': 31, '+': 32, '@': 36 };

function printColoured(line: string): Promise<void> {
  const colour = process.stdout.isTTY && process.stdout.hasColors() && COLOURS[line.charAt(0)];
  return colour ? write(`\x1b[${colour}m${printable(line)}\x1b[0m\n`) : print(line);
}

function diff(typed: string, { db, json, ...times }: CommonOptions & { from?: number; to?: number }): Promise<void> {
  return reading(db, async (history) => {
    const url = await history.pages.resolve(typed);
    const { from, to, edits } = await history.diff(url, times);
    if (!from && times.from === undefined)
      return tell(`${url} has not changed since it was first stored, at ${formatTime(to.time)}.`);
    const hunks = hunksOf(edits);
    const name = (version: Version | undefined): string =>
      version ? `${url}\t${formatTime(version.time)}` : '/dev/null';
    if (hunks.length === 0)
      tell(
        `The text of ${url} is the same in both versions${to.change === 'changed' && times.from === undefined ? '; the change is in its title, links, images or bytes' : ''}.`,
      );
    if (json)
      for (const hunk of hunks)
        await print(
          JSON.stringify({ url, from: from ? formatTime(from.time) : null, to: formatTime(to.time), ...hunk }),
        );
    else for (const line of unifiedLines(hunks, name(from), name(to))) await printColoured(line);
  });
}

export function addDiffCommand(program: Command): void {
  addCommand(
    program,
    'diff <url>',
    "show how a page's visible text changed; by default, the last change",
    'diff example.org/terms',
    'diff example.org/terms --from 2023 --to 2024-06-30',
  )
    .option('--from <time>', 'the earlier time', endTime)
    .option('--to <time>', 'the later time', endTime)
    .action(diff);
}
