import { limits } from '../../limits.ts';
import type { Manifest } from '../../schema/search.ts';

/**
 * The rules by which text is split into words. An index keeps the rules that it was begun with, and so do its searches,
 * until it is rebuilt. Version 2 added full case folding, signs (`C++`, `.NET`) and the spaces of Korean.
 */
export type WordRules = NonNullable<Manifest['wordRules']>;
export const WORD_RULES: WordRules = 2;

export const wordRulesOf = ({ wordRules = 1, segments }: Manifest): WordRules =>
  segments.length > 0 ? wordRules : WORD_RULES;

/** Scripts that put no spaces between words, or join endings to them. Each letter is a word, and a query is a phrase. */
const SCRIPTS = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar'];
const SINGLE = `[[${SCRIPTS.map((script) => `\\p{scx=${script}}`).join('')}]&&[\\p{L}\\p{Nl}]]`;
/** What modifies the letter before it: marks, the voicing of narrow kana, and the later parts of a Hangul syllable. */
const MARK = '[\\p{M}\\uff9e\\uff9f\\u1160-\\u11ff]';
const LETTER = `[[\\p{L}\\p{N}]--${SINGLE}]`;
const WORD = new RegExp(`(${SINGLE}${MARK}{0,8})|${LETTER}[${LETTER}\\p{M}\\xad]{0,1000}`, 'yv');
const HANGUL = /\p{sc=Hangul}/u;
/** The signs that end a name such as `C++`, `C#` or `18+`. Those of `a+b`, `n+1` and `page#top` join two words instead. */
const END_SIGNS = new RegExp(`(?:[+＋]{2}|[+＋](?!\\d)|[#＃♯])(?![+＋#＃[${LETTER}--\\d]])`, 'yv');
/** The dot of `.NET` and `ASP.NET`, and not the last of an ellipsis. */
const START_DOT = /(?<=(?<!\.)\.)\p{L}/uy;
/** Whether the code is that of `+` or `#`, or may be another form of them. */
const mayBeSign = (code: number): boolean => code === 43 || code === 35 || code > 127;
const DOT = 46;
/** How many of a text's words are remembered as folded. */
const FOLDED_WORDS = 20_000;

/** A number from 1 to 36 for each ASCII letter and digit, whatever its case, and 0 for the rest. */
const LETTERS = Uint8Array.from({ length: 128 }, (_, code) => Number.parseInt(String.fromCharCode(code), 36) + 1);
/** So many letters of six bits fit in two small integers. */
const PACKED_LETTERS = 10;

/** Without letter case, width, ligatures, soft hyphens, and the accents and vowel points that people leave out. */
export function fold(text: string, rules: WordRules): string {
  const lower = text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|\p{Variation_Selector}|\xad/gu, '');
  // Letters that share a capital, as Turkish ı and i do, become one.
  return (
    (rules === 1 ? lower : lower.toUpperCase().toLowerCase().replaceAll('♯', '#'))
      .replaceAll('ς', 'σ')
      .replaceAll('ß', 'ss')
      .normalize('NFC')
      // Without surrogates, JavaScript and the engine sort words alike.
      .replace(/[\ud800-\udfff]/g, (half) => `#${half.charCodeAt(0).toString(36)}`)
  );
}

/** As `fold`, for a stretch of ASCII letters and digits. */
export const asciiWord = (text: string, start: number, end: number): string =>
  text.slice(start, Math.min(end, start + limits.wordChars)).toLowerCase();

/** A folded word, and its place in the text. */
export interface Word {
  readonly word: string;
  readonly start: number;
  readonly end: number;
}

/** `signed` is the same word with the signs next to it. A search for either finds it. */
type Take = (word: string, start: number, end: number, signed?: Word) => void;

/** Takes the words that are only ASCII letters and digits, with no signs. Making a string is most of a word's cost. */
export interface PlainWords {
  /** `low` and `high` hold its letters, and so stand for the folded word. Both are 0 if it is too long for them. */
  takePlain(text: string, start: number, end: number, low: number, high: number): void;
}

/** Takes plain words from `from` on, until it meets another kind. Returns the end of the last, or `from` if there is none. */
function takePlainWords(text: string, from: number, words: PlainWords): number {
  let taken = from;
  let low = 0;
  let high = 0;
  for (let start = from, at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code > 127) break;
    const letter = LETTERS[code] as number;
    if (letter > 0) {
      high = ((high & 0xffffff) << 6) | (low >> 24);
      low = ((low & 0xffffff) << 6) | letter;
      continue;
    }
    if (at > start) {
      if (mayBeSign(code) || (start > 0 && text.charCodeAt(start - 1) === DOT)) break;
      const fits = at - start <= PACKED_LETTERS;
      words.takePlain(text, start, at, fits ? low : 0, fits ? high : 0);
      taken = at;
      low = 0;
      high = 0;
    }
    start = at + 1;
  }
  return taken;
}

function takeWithSigns(text: string, word: string, start: number, end: number, take: Take): void {
  END_SIGNS.lastIndex = end;
  START_DOT.lastIndex = start;
  const signs = mayBeSign(text.charCodeAt(end)) ? END_SIGNS.exec(text)?.[0] : undefined;
  if (signs) {
    const signed = { word: word + fold(signs, WORD_RULES), start, end: end + signs.length };
    // A single letter is another thing without its signs: C++ is not C, though Notepad++ is a notepad.
    if (/^[a-z]$/.test(word)) take(signed.word, start, signed.end);
    else take(word, start, end, signed);
  } else if (text.charCodeAt(start - 1) === DOT && START_DOT.test(text))
    take(word, start, end, { word: `.${word}`, start: start - 1, end });
  else take(word, start, end);
}

/** The word that stands between two letters that are words by themselves, if no phrase is to be found across the gap. */
function breakAt(text: string, start: number, end: number, rules: WordRules): string | undefined {
  const isPunctuation = text.slice(start, end).trim() !== '';
  if (rules === 1) return isPunctuation ? '' : undefined;
  // Of these scripts, only Korean puts spaces between words. In the others a space may be where a line was wrapped.
  return isPunctuation || HANGUL.test(text.charAt(start - 1) + text.charAt(end)) ? ' ' : undefined;
}

/** Calls `take` with each folded word and its place in the text, but for those that it gives to `plain`. */
export function eachWord(text: string, rules: WordRules, take: Take, plain?: PlainWords): void {
  const folded = new Map<string, string>();
  let singleEnd = -1;
  for (let start = 0, end = 0; start < text.length; start = Math.max(end, start + 1)) {
    let code = 0;
    for (end = start; end < text.length; end++) {
      code = text.charCodeAt(end);
      if (code > 127 || LETTERS[code] === 0) break;
    }
    let word: string;
    if (code <= 127) {
      if (end === start) continue;
      const taken = plain ? takePlainWords(text, start, plain) : start;
      if (taken > start) {
        end = taken;
        singleEnd = -1;
        continue;
      }
      word = asciiWord(text, start, end);
    } else {
      WORD.lastIndex = start;
      const match = WORD.exec(text);
      if (!match) {
        end = start + ((text.codePointAt(start) as number) > 0xffff ? 2 : 1);
        continue;
      }
      const found = match[0];
      // What follows the ASCII letters may be only a mark of punctuation.
      if (found.length === end - start) word = asciiWord(text, start, end);
      else {
        end = start + found.length;
        if (folded.size >= FOLDED_WORDS) folded.clear();
        if (!folded.has(found)) folded.set(found, fold(found, rules));
        word = folded.get(found) as string;
      }
      if (match[1]) {
        const gap = singleEnd >= 0 && singleEnd < start ? breakAt(text, singleEnd, start, rules) : undefined;
        if (gap !== undefined) take(gap, singleEnd, start);
        take(word, start, end);
        singleEnd = end;
        continue;
      }
      word = word.slice(0, limits.wordChars);
    }
    if (rules === 1) take(word, start, end);
    else takeWithSigns(text, word, start, end, take);
    singleEnd = -1;
  }
}

/** The words to look for. A dot between two words only parts them, so `os.path` also finds "os path". */
export function wordsOf(typed: string, rules: WordRules): string[] {
  const words: string[] = [];
  let lastEnd = -1;
  eachWord(typed, rules, (word, _, end, signed) => {
    words.push(signed && signed.start !== lastEnd ? signed.word : word);
    lastEnd = end;
  });
  return words;
}
