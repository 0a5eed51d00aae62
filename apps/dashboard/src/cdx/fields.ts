import { essence } from '@webtable/content';
import { formatStamp, invalid, quote } from '@webtable/content/input';
import { type StoredCapture, urlKey } from '@webtable/history/replay';

export const FIELDS = ['urlkey', 'timestamp', 'original', 'mimetype', 'statuscode', 'digest', 'length'] as const;

/** A value for each of `FIELDS`. None holds a space. */
export type Row = readonly string[];

/** Makes rows, and the key of a URL only once for a run of its captures. */
export function rowMaker(): (capture: StoredCapture) => Row {
  let last = { url: '', key: '' };
  return ({ url, time, version: { type, status, sha1, size } }) => {
    if (url !== last.url) last = { url, key: urlKey(url) };
    const mimetype = /^[!-~]+/.exec(essence(type))?.[0] ?? 'unk';
    return [last.key, formatStamp(time), url, mimetype, String(status), sha1, String(size)];
  };
}

/** The names that pywb has for three of the fields. cdx_toolkit uses them with every server but the Wayback Machine. */
export const PYWB_NAMES: ReadonlyMap<string, string> = new Map([
  ['url', 'original'],
  ['mime', 'mimetype'],
  ['status', 'statuscode'],
]);

/** The place in a row of a field that is given by name or by number. */
export function fieldIndex(name: string): number {
  const known = (PYWB_NAMES.get(name) ?? name) as (typeof FIELDS)[number];
  const index = /^\d$/.test(name) ? Number(name) : FIELDS.indexOf(known);
  if (index < 0 || index >= FIELDS.length) throw invalid(`${quote(name)} is not one of: ${FIELDS.join(', ')}.`);
  return index;
}

export interface Column {
  readonly name: string;
  readonly index: number;
}

export function columnOf(name: string): Column {
  const index = fieldIndex(name);
  return { name: PYWB_NAMES.has(name) ? name : (FIELDS[index] as string), index };
}
