import { diffLines, diffSequences } from '@webtable/content/diff';
import type { DiffOptions, History, Version, VersionPair } from '@webtable/history';
import { comparedLines } from '@webtable/history/queries';
import { screenful, shortLines, sourceLines } from '../page/lines.ts';
import { type DiffRow, diffRows } from './rows.ts';

export interface LineOptions {
  readonly mode: 'text' | 'source';
  /** The times that were asked for, at which a redirect's target is read. */
  readonly times: DiffOptions;
  readonly context: number;
  readonly cursor: string | undefined;
}

async function sidesOf(history: History, url: string, pair: VersionPair, { mode, times }: LineOptions) {
  if (mode === 'text') {
    const { before, after, ...targets } = await comparedLines(history.pages, url, pair, times);
    return { ...targets, before: shortLines(before), after: shortLines(after) };
  }
  const read = async (version: Version | undefined): Promise<string[]> =>
    (version && (await sourceLines(history, url, version))) ?? [];
  return { before: await read(pair.from), after: await read(pair.to), fromTarget: undefined, toTarget: undefined };
}

/** One screenful of the rows, with the number of lines that went and came in all. */
export async function compareLines(history: History, url: string, pair: VersionPair, options: LineOptions) {
  const { before, after, ...targets } = await sidesOf(history, url, pair, options);
  const edits = (options.mode === 'text' ? diffLines : diffSequences)(before, after);
  const count = (wanted: string): number =>
    edits.reduce((sum, { kind, items }) => sum + (kind === wanted ? items.length : 0), 0);
  const lengthOf = ({ before = '', after = '' }: DiffRow): number => before.length + after.length;
  return {
    ...targets,
    removed: count('removed'),
    added: count('added'),
    ...screenful(diffRows(edits, options.context), options.cursor, lengthOf),
  };
}
