import { METADATA_LABELS } from '@webtable/content';
import { hunksOf, unifiedLines } from '@webtable/content/diff';
import { pageKey } from '@webtable/engine/web';
import { formatTime, type History, type TextDiff, type Version } from '@webtable/history';
import { describeTarget, diffMetadata, type PartDifference, type RedirectTarget } from '@webtable/history/queries';
import type { Command } from 'commander';
import { addCommand, type CommonOptions, endTime } from '../command.ts';
import { reading } from '../database.ts';
import { print, tell } from '../terminal/output.ts';
import { diffTwoPages } from './diff-two-pages.ts';
import { majorPassages, weightOfHunk } from './major-passages.ts';
import { printColoured, printPart } from './print-diff.ts';

/** Why a diff has no lines. */
function sameText(url: string, { to, toTarget }: TextDiff, isOneChange: boolean): string {
  if (toTarget) return describeTarget(toTarget) ?? `${url} redirects to ${toTarget.url}, and the text is the same.`;
  const elsewhere =
    to.change === 'changed' && isOneChange ? '; the change is in its title, links, images or bytes' : '';
  return `The text of ${url} is the same in both versions${elsewhere}.`;
}

/** A replaced image makes no version of its page, so a diff passes over it. Resolves to whether there was one. */
async function tellOfImages(history: History, url: string, since: number, until: number | undefined): Promise<boolean> {
  const under = [{ from: pageKey(url), to: pageKey(url) }];
  const [later] = await history.changes({ under, since: since + 1, until, kinds: ['changed'], limit: 1 }).toArray();
  if (later) tell(`At ${formatTime(later.time)}, ${later.reason}.`);
  return later !== undefined;
}

async function metadataDifference(history: History, url: string, pair: TextDiff): Promise<PartDifference | undefined> {
  const edits = await diffMetadata(history, url, pair);
  const lines = (side: 'before' | 'after'): string[] =>
    edits.flatMap((edit) => edit[side].map((value) => `${METADATA_LABELS[edit.field]}: ${value}`));
  return edits.length > 0 ? { part: 'metadata', first: lines('before'), second: lines('after') } : undefined;
}

function diff(
  typed: string,
  other: string | undefined,
  { db, json, ...times }: CommonOptions & { from?: number; to?: number },
): Promise<void> {
  return reading(db, async (history) => {
    if (other !== undefined) return diffTwoPages(history, [typed, other], times, json);
    const url = await history.pages.resolve(typed);
    const compared = await history.diff(url, times);
    const { from, to, fromTarget, toTarget, edits } = compared;
    const hasImages = times.from === undefined && (await tellOfImages(history, url, to.time, times.to));
    if (!from && times.from === undefined)
      return tell(
        `${hasImages ? 'The text of ' : ''}${url} has not changed since it was first stored, at ${formatTime(to.time)}.`,
      );
    const hunks = hunksOf(edits);
    const metadata = await metadataDifference(history, url, compared);
    if (hunks.length === 0 && !metadata) return tell(sameText(url, compared, times.from === undefined));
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
      if (metadata) await printPart(metadata, { url, ...sides });
      return;
    }
    const name = (own: Version | undefined, target: RedirectTarget | undefined): string => {
      const version = target ? target.version : own;
      return version ? `${target?.url ?? url}\t${formatTime(version.time)}` : '/dev/null';
    };
    for (const line of difference ? majorPassages(difference) : []) await print(line);
    const names = [name(from, fromTarget), name(to, toTarget)] as const;
    for (const line of hunks.length > 0 ? unifiedLines(hunks, ...names) : []) await printColoured(line);
    if (metadata) await printPart(metadata, names);
  });
}

export function addDiffCommand(program: Command): void {
  addCommand(
    program,
    'diff <url> [other-url]',
    'show how a page changed, by default in its last change, or how two pages differ',
    'diff example.org/terms',
    'diff example.org/terms --from 2023 --to 2024-06-30',
    'diff example.org/terms staging.example.org/terms',
  )
    .option('--from <time>', 'the earlier time, or that of the first URL', endTime)
    .option('--to <time>', 'the later time; with two URLs, that of both unless --from is given', endTime)
    .action(diff);
}
