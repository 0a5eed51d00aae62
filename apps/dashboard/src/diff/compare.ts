import { diffLines, diffSequences } from '@webtable/content/diff';
import type { DiffOptions, History, Version, VersionPair } from '@webtable/history';
import { comparedLines } from '@webtable/history/queries';
import { screenful, wholeSourceLines } from '../page/lines.ts';
import { markTables } from './columns.ts';
import { inPieces } from './pieces.ts';
import { type DiffRow, diffRows } from './rows.ts';

export interface LineOptions {
  readonly mode: 'text' | 'source';
  /** The times that were asked for, at which a redirect's target is read. */
  readonly times: DiffOptions;
  readonly context: number;
  readonly cursor: string | undefined;
}

async function sidesOf(history: History, url: string, pair: VersionPair, { mode, times }: LineOptions) {
  if (mode === 'text') return comparedLines(history.pages, url, pair, times);
  const read = async (version: Version | undefined): Promise<string[]> =>
    (version && (await wholeSourceLines(history, url, version))) ?? [];
  return { before: await read(pair.from), after: await read(pair.to), fromTarget: undefined, toTarget: undefined };
}

/** One screenful of the rows, with the number of lines that went and came in all. `rows` has those of every screenful. */
export async function compareLines(history: History, url: string, pair: VersionPair, options: LineOptions) {
  const { before, after, ...targets } = await sidesOf(history, url, pair, options);
  const edits = (options.mode === 'text' ? diffLines : diffSequences)(before, after);
  const count = (wanted: string): number =>
    edits.reduce((sum, { kind, items }) => sum + (kind === wanted ? items.length : 0), 0);
  const lengthOf = ({ before = '', after = '' }: DiffRow): number => before.length + after.length;
  const rows = diffRows(inPieces(edits), options.context);
  const shown = screenful(rows, options.cursor, lengthOf);
  const [from, to] = [targets.fromTarget ?? { url, version: pair.from }, targets.toTarget ?? { url, version: pair.to }];
  const items = options.mode === 'text' ? await markTables(history, shown.items, from, to) : shown.items;
  return { ...targets, removed: count('removed'), added: count('added'), ...shown, items, rows };
}
