// Links from a change to the screen where a rule against it is written.
import type { Passage } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import { formatTime, type VersionPair } from '@webtable/history';
import { href } from '../components/links.ts';
import type { DiffRow } from './rows.ts';

/** How much of a line a link needs, to name it. */
const NAMING_CHARS = 300;

/** Where to write a rule that would leave out a row's change. Only text that both versions have can be ignored. */
export function ignoring(url: string, { from, to }: VersionPair): ((row: DiffRow) => string) | undefined {
  if (!from || !isSuccess(from.status) || !isSuccess(to.status)) return undefined;
  const start = (line: string | undefined): string | undefined =>
    line?.slice(0, NAMING_CHARS).replace(/[\ud800-\udbff]$/, '');
  const versions = { url, from: formatTime(from.time), to: formatTime(to.time) };
  return ({ before, after }) => href('/rules/ignore', { ...versions, text: start(after), old: start(before) });
}

/** The row in which a passage's first edit lies. */
export function rowOf(passage: Passage, rows: readonly DiffRow[]): DiffRow | undefined {
  const place = passage.findIndex(({ kind, text }) => kind !== 'same' && text.trim());
  const kind = passage[place]?.kind;
  const textOf = (runs: Passage): string =>
    runs.flatMap((run) => (run.kind === 'same' || run.kind === kind ? run.text : [])).join('');
  const [lead, rest] = [textOf(passage.slice(0, place)), textOf(passage.slice(place))];
  // A passage may span lines, and has an ellipsis where it was shortened.
  const start = lead.length + rest.search(/\S/);
  const text = lead + rest;
  const excerpt = `${text.slice(0, start).split(/[\n…]/).at(-1)}${text.slice(start).split(/[\n…]/)[0]}`.trim();
  const fitting = rows.filter(
    (row) => row.kind !== 'same' && (kind === 'added' ? row.after : row.before)?.includes(excerpt),
  );
  return fitting.find(({ before, after }) => before === excerpt || after === excerpt) ?? fitting[0];
}
