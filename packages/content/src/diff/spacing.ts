// Which white space counts. Fingerprints, diffs and blame all compare text through this, so they agree.
import { codePointAt } from '../utf8.ts';

/** A letter or a digit, other than those of the scripts that put no spaces between words and wrap anywhere. */
const WORD = String.raw`[[\p{L}\p{N}\p{M}]--[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]]`;
const NEEDLESS_SPACE = new RegExp(String.raw` (?:(?!${WORD})|(?<!${WORD} )(?!(?<=[.,] )\d))`, 'gv');

/**
 * Text with one space wherever white space separates two words, or a digit from a comma or full stop before it, and no
 * other. Rewrapping or minifying a page leaves this the same, while "now here" differs from "nowhere", and "1, 200" from
 * "1,200". Only the characters on each side of a space decide, so two texts whose lines are equal are equal.
 */
export const comparableText = (text: string): string => text.replace(/\s\s+|[^\S ]/g, ' ').replace(NEEDLESS_SPACE, '');

const IS_WORD = new RegExp(WORD, 'v');
const [UNKNOWN, YES, NO] = [0, 1, 2];
/** Whether each character is a `WORD`, once it has come up. */
const WORDS = new Uint8Array(0x110000);

function isWordAt(text: Uint8Array, at: number): boolean {
  const code = codePointAt(text, at);
  if (WORDS[code] === UNKNOWN) WORDS[code] = IS_WORD.test(String.fromCodePoint(code)) ? YES : NO;
  return WORDS[code] === YES;
}

function isNeededSpace(text: Uint8Array, at: number): boolean {
  let before = at - 1;
  while (((text[before] as number) & 0xc0) === 0x80) before--;
  if (isWordAt(text, before)) return isWordAt(text, at + 1);
  const next = text[at + 1] as number;
  return next >= 0x30 && next <= 0x39 && (text[before] === 0x2c || text[before] === 0x2e);
}

/** As `comparableText` and several times as quick, for tidied lines in UTF-8 with a line feed between each two. */
export function comparableLines(text: Uint8Array): Buffer {
  const out = Buffer.allocUnsafe(text.length);
  return out.subarray(0, copyComparable(text, out));
}

function copyComparable(text: Uint8Array, out: Uint8Array): number {
  let length = 0;
  for (let at = 0; at < text.length; at++) {
    const byte = text[at] as number;
    if (byte !== 0x20 && byte !== 0x0a) out[length++] = byte;
    else if (isNeededSpace(text, at)) out[length++] = 0x20;
  }
  return length;
}

/** Whether two texts differ in more than white space. It stops at the first such difference. */
function differInCharacters(before: string, after: string): boolean {
  for (let i = 0, j = 0; i < before.length && j < after.length; ) {
    if (before.charCodeAt(i) === after.charCodeAt(j)) {
      i++;
      j++;
    } else if (/\s/.test(before.charAt(i))) i++;
    else if (/\s/.test(after.charAt(j))) j++;
    else return true;
  }
  return false;
}

/** Whether two texts differ only in how they are spaced and broken into lines. */
export function isSameText(before: readonly string[], after: readonly string[]): boolean {
  // Joining a long text takes longer than finding that it starts differently.
  if (differInCharacters(before[0] ?? '', after[0] ?? '')) return false;
  const [old, now] = [before.join(' '), after.join(' ')];
  return !differInCharacters(old, now) && comparableText(old) === comparableText(now);
}
