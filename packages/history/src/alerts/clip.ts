// Crawled text, cut to the size of a message.
import type { Passage } from '@webtable/content/diff';
import { limits } from './limits.ts';

export const clip = (text: string, chars: number = limits.runChars): string =>
  text.length > chars ? `${text.slice(0, chars - 1).toWellFormed()}…` : text;

export function clipPassage(passage: Passage): Passage {
  const runs: Passage[number][] = [];
  let chars = 0;
  for (const { kind, text } of passage) {
    // Words that came are never parted from those that they replace.
    if (chars > limits.passageChars && kind !== 'added') return [...runs, { kind: 'same', text: ' …' }];
    runs.push({ kind, text: clip(text) });
    chars += Math.min(text.length, limits.runChars);
  }
  return runs;
}
