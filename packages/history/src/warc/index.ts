export type { ArchiveSource, ArchiveStream } from '@webtable/warc';
export { SKIP_REASONS, type SkipReason, warcLimits } from '@webtable/warc';
export type { ExportOptions } from './export.ts';
export { type ExportSummary, exportWarc } from './export.ts';
export { type ImportOptions, type ImportProblem, type ImportSummary, importArchives } from './import.ts';
