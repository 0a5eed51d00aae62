import { diffLines, diffSequences } from '@webtable/content/diff';
import type { History, Version, VersionPair } from '@webtable/history';
import { visibleLines } from '@webtable/history/queries';
import { screenful, shortLines, sourceLines } from '../page/lines.ts';
import { type DiffRow, diffRows } from './rows.ts';

export interface LineOptions {
  readonly mode: 'text' | 'source';
  readonly context: number;
  readonly cursor: string | undefined;
}

/** One screenful of the rows, with the number of lines that went and came in all. */
export async function compareLines(history: History, url: string, { from, to }: VersionPair, options: LineOptions) {
  const read = async (version: Version | undefined): Promise<string[]> =>
    options.mode === 'text'
      ? shortLines(await visibleLines(history.pages, url, version))
      : ((version && (await sourceLines(history, url, version))) ?? []);
  const edits = (options.mode === 'text' ? diffLines : diffSequences)(await read(from), await read(to));
  const count = (wanted: string): number =>
    edits.reduce((sum, { kind, items }) => sum + (kind === wanted ? items.length : 0), 0);
  const lengthOf = ({ before = '', after = '' }: DiffRow): number => before.length + after.length;
  return {
    removed: count('removed'),
    added: count('added'),
    ...screenful(diffRows(edits, options.context), options.cursor, lengthOf),
  };
}
