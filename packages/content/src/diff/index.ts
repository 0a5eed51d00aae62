// Differences between texts, and between sets of links.
export { type Hunk, hunksOf, unifiedLines } from './hunks.ts';
export { diffLines } from './lines.ts';
export { diffOutlinks, type LinkEdit } from './links.ts';
export { pairLines, type Replacement } from './pairs.ts';
export { type Passage, passagesOf, runsOf, type TextRun } from './passages.ts';
export { appendEdit, diffSequences, type Edit, splitWords } from './sequences.ts';
export { comparableText, isSameText } from './spacing.ts';
export { diffWords } from './words.ts';
