// What one reading of a page says that another does not.
import { createHash } from 'node:crypto';
import type { Analysis } from '@webtable/content';

export const digestOf = (value: unknown): string =>
  createHash('sha1').update(JSON.stringify(value)).digest('base64url').slice(0, 16);

/** Chinese and Japanese have no spaces, so each of their characters is a word. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}])+/gu;

const wordsOf = ({ title = '', lines }: Analysis): string[] => [title, ...lines].join('\n').match(WORD) ?? [];

export const lengthOf = (texts: readonly string[]): number => texts.reduce((sum, text) => sum + text.length, 0);

/** The words of `page` that are left once each of those in `other` has been taken away. */
export function wordsOnlyIn(page: Analysis, other: Analysis): string[] {
  const counts = new Map<string, number>();
  for (const word of wordsOf(other)) counts.set(word, (counts.get(word) ?? 0) + 1);
  return wordsOf(page).filter((word) => {
    const count = counts.get(word) ?? 0;
    counts.set(word, count - 1);
    return count <= 0;
  });
}

export interface Addition {
  readonly words: readonly string[];
  /** The words that a script took out, or that a style sheet hides. */
  readonly removed: readonly string[];
  readonly links: readonly string[];
  /** The values of the site's fields. */
  readonly values: readonly string[];
}

/** What drawing added to a page or took from it, or undefined if it altered nothing. */
export function additionOf(drawn: Analysis, served: Analysis): Addition | undefined {
  const known = new Set(served.outlinks.links.map(({ to }) => to));
  const addition = {
    words: wordsOnlyIn(drawn, served),
    removed: wordsOnlyIn(served, drawn),
    links: drawn.outlinks.links.map(({ to }) => to).filter((to) => !known.has(to)),
    values: Object.entries(drawn.fields ?? {}).flatMap(([name, value]) =>
      value === served.fields?.[name] ? [] : value,
    ),
  };
  return Object.values(addition).some((list) => list.length > 0) ? addition : undefined;
}

/** Whether it could be what a script adds to every page, such as a notice about cookies, a menu or the year. */
export function mayBeBanner({ words, values }: Addition): boolean {
  return values.length === 0 && words.every((word) => !/\d/.test(word) || /^20\d\d$/.test(word));
}
