// Statuses, headers and encodings.
export { decodeChunks, decodeContent } from './content-encoding.ts';
export { escapeHighBytes, type Headers, header, parseHttpDate, servedTime } from './headers.ts';
export { hasNoindexHeader, headerHasDirective } from './robots-tags.ts';
export { holdsWholeFile, isAnswer, isGone, isSuccess } from './statuses.ts';
