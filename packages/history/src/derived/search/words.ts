import { limits } from '../../limits.ts';

/** Scripts that put no spaces between words, or join endings to them. Each letter is a word, and a query is a phrase. */
const SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'];
const SINGLE = `[[${SCRIPTS.map((script) => `\\p{scx=${script}}`).join('')}]&&[\\p{L}\\p{Nl}]]`;
/** What modifies the letter before it: marks, the voicing of narrow kana, and the later parts of a Hangul syllable. */
const MARK = '[\\p{M}\\uff9e\\uff9f\\u1160-\\u11ff]';
const LETTER = `[[\\p{L}\\p{N}]--${SINGLE}]`;
const WORD = new RegExp(`(${SINGLE}${MARK}{0,8})|${LETTER}[${LETTER}\\p{M}\\xad]{0,1000}`, 'yv');

/** The lower case of each ASCII letter and digit, and 0 for the rest. */
const LOWER = Uint8Array.from({ length: 128 }, (_, code) => {
  const char = String.fromCharCode(code).toLowerCase();
  return /[a-z\d]/.test(char) ? char.charCodeAt(0) : 0;
});
/** The last ASCII word seen with each hash. Most words repeat, and making and hashing a new string is most of their cost. */
const seen: string[] = Array(2 ** 16).fill('');

/** Without letter case, width, ligatures, soft hyphens, and the accents and vowel points that people leave out. */
export function fold(text: string): string {
  return (
    text
      .normalize('NFKD')
      .toLowerCase()
      .replace(/[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\p{Variation_Selector}|\xad/gu, '')
      .replaceAll('ς', 'σ')
      .replaceAll('ß', 'ss')
      .normalize('NFC')
      // Without surrogates, JavaScript and the engine sort words alike.
      .replace(/[\ud800-\udfff]/g, (half) => `#${half.charCodeAt(0).toString(36)}`)
  );
}

function asciiWord(text: string, start: number, end: number, hash: number): string {
  const length = Math.min(end - start, limits.wordChars);
  const slot = (hash ^ (hash >>> 16)) & (seen.length - 1);
  const known = seen[slot] as string;
  let same = known.length === length;
  for (let at = 0; same && at < length; at++) same = known.charCodeAt(at) === LOWER[text.charCodeAt(start + at)];
  if (same) return known;
  // Built from its letters, since a slice would keep the whole text alive.
  const codes: number[] = [];
  for (let at = 0; at < length; at++) codes.push(LOWER[text.charCodeAt(start + at)] as number);
  seen[slot] = String.fromCharCode(...codes);
  return seen[slot];
}

/**
 * Calls `take` with each folded word and its place in the text. Punctuation between two letters that are words by
 * themselves gives an empty word, so that no phrase is found across it.
 */
export function eachWord(text: string, take: (word: string, start: number, end: number) => void): void {
  const singles = new Map<string, string>();
  let singleEnd = -1;
  for (let start = 0, end = 0; start < text.length; start = Math.max(end, start + 1)) {
    let code = 0;
    let hash = 0;
    for (end = start; end < text.length; end++) {
      code = text.charCodeAt(end);
      if (code > 127 || LOWER[code] === 0) break;
      hash = Math.imul(hash ^ (LOWER[code] as number), 16_777_619);
    }
    if (code <= 127) {
      if (end === start) continue;
      take(asciiWord(text, start, end, hash), start, end);
      singleEnd = -1;
      continue;
    }
    WORD.lastIndex = start;
    const [found, single] = WORD.exec(text) ?? [];
    end = start + (found?.length ?? ((text.codePointAt(start) as number) > 0xffff ? 2 : 1));
    if (!found) continue;
    if (single) {
      if (singleEnd >= 0 && singleEnd < start && text.slice(singleEnd, start).trim()) take('', singleEnd, start);
      if (!singles.has(single)) singles.set(single, fold(single));
      take(singles.get(single) as string, start, end);
    } else take(fold(found).slice(0, limits.wordChars), start, end);
    singleEnd = single ? end : -1;
  }
}

export function wordsOf(text: string): string[] {
  const words: string[] = [];
  eachWord(text, (word) => words.push(word));
  return words;
}
