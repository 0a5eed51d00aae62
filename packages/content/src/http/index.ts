// Statuses, headers and encodings.
export { decodeChunks, decodeContent } from './content-encoding.ts';
export {
  escapeHighBytes,
  type Headers,
  header,
  holdsWholeFile,
  isAnswer,
  isGone,
  isSuccess,
  parseHttpDate,
  servedTime,
} from './messages.ts';
