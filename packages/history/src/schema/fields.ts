import { json, type Schema } from '@webtable/engine';

export interface StoredValue {
  readonly text: string;
  /** Absent unless the text states one number beyond doubt. */
  readonly number?: number;
}

/** A row for each page, with a column for each field, and a cell each time that its value differs: `null` once it is gone. */
export const FIELDS = { field: { value: json<StoredValue | null>() } } as const satisfies Schema;
