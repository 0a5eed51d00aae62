import { diffLines, hunksOf, unifiedLines } from '@webtable/content/diff';
import type { PartDifference } from '@webtable/history/queries';
import { print, printable, write } from '../terminal/output.ts';

const COLOURS: Readonly<Record<string, number>> = { '-': 31, '+': 32, '@': 36 };

export function printColoured(line: string): Promise<void> {
  const colour = process.stdout.isTTY && process.stdout.hasColors() && COLOURS[line.charAt(0)];
  return colour ? write(`\x1b[${colour}m${printable(line)}\x1b[0m\n`) : print(line);
}

/** Prints one part's hunks under the names of its two sides or, as JSON, each with some fields. */
export async function printPart(
  { part, first, second }: PartDifference,
  heading: readonly [string, string] | Readonly<Record<string, string | null>>,
): Promise<void> {
  const hunks = hunksOf(diffLines(first, second));
  if (Array.isArray(heading)) {
    const [from, to] = heading.map((name) => (part === 'text' ? name : `${name}\t${part}`));
    for (const line of unifiedLines(hunks, from, to)) await printColoured(line);
  } else for (const hunk of hunks) await print(JSON.stringify({ ...heading, part, ...hunk }));
}
