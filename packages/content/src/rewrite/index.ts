// A stored page or stylesheet, made safe to show and pointed at an archive.
export type { Locate, Purpose } from './addresses.ts';
export { replayedText, rewritePage, rewriteStylesheet } from './rewrite.ts';
