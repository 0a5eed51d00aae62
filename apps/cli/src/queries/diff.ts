import { hunksOf, unifiedLines } from '@webtable/content/diff';
import { rowKey } from '@webtable/engine/web';
import { formatTime, type History, type TextDiff, type Version } from '@webtable/history';
import { describeTarget, type RedirectTarget } from '@webtable/history/queries';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, endTime } from '../command.ts';
import { reading } from '../database.ts';
import { print, printable, tell, write } from '../terminal/output.ts';
import { majorPassages, weightOfHunk } from './major-passages.ts';

const COLOURS: Readonly<Record<string, number>> = { '-': 31, '+': 32, '@': 36 };

function printColoured(line: string): Promise<void> {
  const colour = process.stdout.isTTY && process.stdout.hasColors() && COLOURS[line.charAt(0)];
  return colour ? write(`\x1b[${colour}m${printable(line)}\x1b[0m\n`) : print(line);
}

/** Why a diff has no lines. */
function sameText(url: string, { to, toTarget }: TextDiff, isOneChange: boolean): string {
  if (toTarget) return describeTarget(toTarget) ?? `${url} redirects to ${toTarget.url}, and the text is the same.`;
  const elsewhere =
    to.change === 'changed' && isOneChange ? '; the change is in its title, links, images or bytes' : '';
  return `The text of ${url} is the same in both versions${elsewhere}.`;
}

/** A replaced image makes no version of its page, so a diff passes over it. Resolves to whether there was one. */
async function tellOfImages(history: History, url: string, since: number, until: number | undefined): Promise<boolean> {
  const under = [{ from: rowKey(url), to: rowKey(url) }];
  const [later] = await history.changes({ under, since: since + 1, until, kinds: ['changed'], limit: 1 }).toArray();
  if (later) tell(`At ${formatTime(later.time)}, ${later.reason}.`);
  return later !== undefined;
}

function diff(typed: string, { db, json, ...times }: CommonOptions & { from?: number; to?: number }): Promise<void> {
  return reading(db, async (history) => {
    const url = await history.pages.resolve(typed);
    const compared = await history.diff(url, times);
    const { from, to, fromTarget, toTarget, edits } = compared;
    const hasImages = times.from === undefined && (await tellOfImages(history, url, to.time, times.to));
    if (!from && times.from === undefined)
      return tell(
        `${hasImages ? 'The text of ' : ''}${url} has not changed since it was first stored, at ${formatTime(to.time)}.`,
      );
    const hunks = hunksOf(edits);
    if (hunks.length === 0) return tell(sameText(url, compared, times.from === undefined));
    if (toTarget) tell(`${url} redirects to ${toTarget.url}, whose text is compared.`);
    const isOneEdit =
      from && to.change === 'changed' && (await history.pages.version(url, to.time - 1))?.time === from.time;
    const difference = isOneEdit ? await history.difference(url, to.time) : undefined;
    if (json) {
      const sides = { from: from ? formatTime(from.time) : null, to: formatTime(to.time) };
      const targets = { fromTarget: fromTarget?.url, toTarget: toTarget?.url };
      for (const hunk of hunks)
        await print(
          JSON.stringify({ url, ...sides, ...targets, ...hunk, ...(difference && weightOfHunk(hunk, difference)) }),
        );
      return;
    }
    const name = (own: Version | undefined, target: RedirectTarget | undefined): string => {
      const version = target ? target.version : own;
      return version ? `${target?.url ?? url}\t${formatTime(version.time)}` : '/dev/null';
    };
    for (const line of difference ? majorPassages(difference) : []) await print(line);
    for (const line of unifiedLines(hunks, name(from, fromTarget), name(to, toTarget))) await printColoured(line);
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
