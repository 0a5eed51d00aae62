import { pageKey } from '@webtable/engine/web';
import { PAGES_TABLE } from '@webtable/history';
import type { OpenTable } from './rows.ts';

/** What may have been meant by a prefix of the webtable: the keys of a URL, or of the same path over http or on any port. */
function otherPrefixes(typed: string): string[] {
  const urls = /^https?:\/\//i.test(typed) ? [typed] : [`https://${typed}`, `http://${typed}`];
  const keys = urls.filter((url) => URL.canParse(url)).map(pageKey);
  return [
    typed.replace('/', ':http/'),
    typed.replace(/\/$/, ':'),
    ...keys,
    ...keys.map((key) => key.replace(/\/$/, ':')),
  ];
}

/** A prefix that has rows, to offer for one that has none. */
export async function suggestPrefix(
  { info, table }: OpenTable,
  typed: string,
  at?: number,
): Promise<string | undefined> {
  if (info.name !== PAGES_TABLE) return undefined;
  for (const prefix of otherPrefixes(typed))
    if (prefix !== typed && (await table.keys({ prefix, at, limit: 1 }).toArray()).length > 0) return prefix;
  return undefined;
}
