// WARC, WACZ, ARC and HAR files, to and from captures. Nothing here needs a database.
export type { ArchiveStream } from './bytes/archive-file.ts';
export {
  type Capture,
  type DrawnPage,
  type Failure,
  lastingHeaders,
  type Response,
  type Screenshot,
} from './captures/capture.ts';
export type { Reading, Revisit } from './captures/readings.ts';
export { SKIP_REASONS, type SkipReason } from './captures/readings.ts';
export { warcLimits } from './limits.ts';
export { type ArchiveEvent, type ArchiveSource, type ReadOptions, readArchive } from './read.ts';
export { type IndexedRecord, indexLine, pageLine, type WaczContents } from './wacz-lists.ts';
export { type DrawingKind, type DrawingMarks, formatPageInfo } from './warc/drawings.ts';
export type { RecordRef, ResponseHead } from './warc/record-writer.ts';
export { drawingRecord, failureRecord, responseRecord, revisitRecord, warcinfoRecord } from './warc/record-writer.ts';
export { gzipRecord, writeArchive, writeWacz } from './write.ts';
