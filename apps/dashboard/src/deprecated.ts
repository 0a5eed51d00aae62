import { csvCell as sharedCsvCell } from '@webtable/service/views';

/** @deprecated Use `csvCell` from `@webtable/service/views`. */
export const csvCell: (value: unknown) => string = sharedCsvCell;
