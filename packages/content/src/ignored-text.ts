// The rules' `ignoreText`. The patterns run on RE2, whose time is linear in the text whatever the pattern.
import { RE2JS } from 're2js';
import { invalid, quote } from './input/errors.ts';
import { limits } from './limits.ts';
import { tidy } from './links/link-collector.ts';
import type { Rules } from './rules.ts';

/** What other dialects have and RE2 lacks, each with the sign of it in a pattern. */
const LACKING = [
  [/\(\?[=!]/, 'lookahead, such as (?=…). Match the text itself'],
  [/\(\?<[=!]/, 'lookbehind, such as (?<=…). Match the text itself'],
  [/\\[1-9k]/, 'backreferences, such as \\1. Write the group out again'],
  [/\(\?>|[*+?}]\+/, 'atomic groups or possessive repeats, such as a++. Use a plain repeat'],
  [/\\u/, '\\u escapes. Write the character itself, or \\x{20AC}'],
] as const;

/** Throws unless the text is a regular expression that RE2 can run. */
export function checkTextPattern(pattern: string): void {
  if (!pattern) throw invalid('A pattern of text to ignore cannot be empty. An example is "Updated \\d+ days ago".');
  let size: number;
  try {
    size = RE2JS.compile(pattern).programSize();
  } catch (error) {
    const lacking = LACKING.find(([sign]) => sign.test(pattern))?.[1];
    const cause = (error as Error).message.replace(/^error parsing regexp: /, '');
    throw invalid(
      lacking
        ? `${quote(pattern)} cannot be used. Patterns are in RE2's syntax, which has no ${lacking}.`
        : `${quote(pattern)} is not a regular expression: ${cause}. To match a mark such as ( or *, put \\ before it.`,
    );
  }
  if (size > limits.patternSteps)
    throw invalid(`${quote(pattern)} is too large a pattern. Use + or * in place of large counts, or split it up.`);
}

const compiled = new Map<string, RE2JS>();

function compile(pattern: string): RE2JS {
  if (compiled.size >= limits.patternsCached) compiled.clear();
  const expression = compiled.get(pattern) ?? RE2JS.compile(pattern);
  compiled.set(pattern, expression);
  return expression;
}

function without(line: string, expression: RE2JS): string {
  if (!expression.test(line)) return line;
  const matcher = expression.matcher(line);
  let [kept, end] = ['', 0];
  for (let count = 0; count < limits.ignoredMatchesPerLine && matcher.find(); ) {
    if (matcher.end() > matcher.start()) count++;
    kept += line.slice(end, matcher.start());
    end = matcher.end();
  }
  return tidy(kept + line.slice(end));
}

/** Returns a function that takes the ignored text out of one line, which may leave it empty. */
export function textRemover({ ignoreText = [] }: Rules): (line: string) => string {
  // The analyser's name does not depend on the order of the patterns, so the result must not either.
  const expressions = ignoreText.toSorted().map(compile);
  return (line) => expressions.reduce(without, line);
}
