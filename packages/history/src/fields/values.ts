import { urlOf } from '@webtable/engine/web';
import { areasOf, type Under } from '../schema/site.ts';
import type { Tables } from '../schema/tables.ts';

/** What a field of a page became at a time. */
export interface FieldValue {
  readonly url: string;
  readonly time: number;
  readonly field: string;
  /** Null once the page no longer has it. */
  readonly text: string | null;
  /** Null unless the text states one number beyond doubt. */
  readonly number: number | null;
}

export interface ValueOptions {
  readonly under?: Under;
  readonly field?: string;
  readonly since?: number;
  readonly until?: number;
}

/** Newest first, and then by page and field. */
export async function listValues({ fields }: Tables, options: ValueOptions = {}): Promise<FieldValue[]> {
  const { under, field, since, until } = options;
  const rows = (await fields.find())?.scan({ ranges: areasOf(under), since, at: until, versions: 'all' }) ?? [];
  const values: FieldValue[] = [];
  for await (const row of rows) {
    const url = urlOf(row.key);
    for (const { qualifier, timestamp: time, value } of row.columns('field'))
      if (field === undefined || qualifier === field)
        values.push({ url, time, field: qualifier, text: value?.text ?? null, number: value?.number ?? null });
  }
  return values.sort((a, b) => b.time - a.time);
}
