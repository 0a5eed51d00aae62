// Proposes a pattern for a line in which only a number, a date or a token moves.

const CONTEXT_WORDS = 2;
const CALENDAR =
  /^(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:second|minute|hour|day|week|month|year)s?|[ap]m)$/i;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** Splits a word into runs of letters and digits, and the marks between them. A number is one run. */
const runsOf = (word: string): string[] => word.match(/\d+(?:[.,]\d+)*(?!\w)|[\p{L}\d_]+|[^\p{L}\d_]/gu) ?? [];

function runPattern(run: string): string {
  if (/^\d+(?:[.,]\d+)*$/.test(run)) return '\\d+(?:[.,]\\d+)*';
  if (CALENDAR.test(run)) return '\\p{L}+';
  if (/^\w+$/.test(run) && /\d/.test(run)) return '\\w+';
  return escaped(run).replace(/\d+/g, '\\d+');
}

const wordPattern = (word: string): string => runsOf(word).map(runPattern).join('');
const moves = (word: string | undefined): boolean => word !== undefined && wordPattern(word) !== escaped(word);
const endsSentence = (word: string | undefined): boolean => word === undefined || /[.!?|]$/.test(word);

/** Undefined if other words differ too, or there are none beside it to tell it from every other number. */
export function proposePattern(old: string, now: string): string | undefined {
  const [before, words] = [old.split(' '), now.split(' ')];
  let start = words.findIndex((word, index) => word !== before[index]);
  let end = words.findLastIndex((word, index) => word !== before[index]) + 1;
  if (start < 0 || before.length !== words.length) return undefined;
  const differs = (index: number): boolean => words[index] !== before[index];
  if (words.some((word, index) => differs(index) && wordPattern(word) !== wordPattern(before[index] as string)))
    return undefined;
  // The rest of a date will move too, one day.
  while (!endsSentence(words[start - 1]) && moves(words[start - 1])) start--;
  while (!endsSentence(words[end - 1]) && moves(words[end])) end++;
  let [from, to] = [start, end];
  while (start - from < CONTEXT_WORDS && !endsSentence(words[from - 1])) from--;
  while (to - end < CONTEXT_WORDS && to < words.length && !endsSentence(words[to - 1])) to++;
  const shown = words.slice(from, to);
  if (shown.every(moves)) return undefined;
  return shown
    .map((word, index) => (from + index >= start && from + index < end ? wordPattern : escaped)(word))
    .join(' ');
}
