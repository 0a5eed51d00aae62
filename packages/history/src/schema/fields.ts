import type { Schema } from '@webtable/engine';

/** A row for each page, with a column for each field, and a cell each time that its text differs. */
export const FIELDS = { field: { value: 'text' } } as const satisfies Schema;
