import { withoutSpace } from '@webtable/content/diff';
import { unlessLost } from '../bodies.ts';
import { visibleLines } from '../diff/versions.ts';
import type { Version } from '../model.ts';
import type { Pages } from '../queries/pages.ts';

export interface ChangedPart {
  readonly part: 'text' | 'title' | 'links' | 'images' | 'bytes';
  /** Lines of text, the title, URLs, or a line with the body's digest. */
  readonly before: readonly string[];
  readonly after: readonly string[];
}

const differs = ({ before, after }: ChangedPart): boolean =>
  withoutSpace(before.join('')) !== withoutSpace(after.join(''));

const titled = ({ title }: Version): string[] => (title ? [title] : []);

const described = ({ size, digest }: Version): string[] => [`${size} bytes, ${digest}`];

/** Reads each version of one page at most once. */
function readingOnce(pages: Pages): Pick<Pages, 'read'> {
  const readings = new Map<number, ReturnType<Pages['read']>>();
  return {
    read(url, version) {
      const reading = readings.get(version.time) ?? pages.read(url, version);
      readings.set(version.time, reading);
      return reading;
    },
  };
}

async function firstDiffering(
  pages: Pages,
  url: string,
  [from, to]: readonly [Version, Version],
  knownLines?: (version: Version) => Promise<readonly string[] | undefined>,
): Promise<ChangedPart> {
  const reader = readingOnce(pages);
  const linesOf = async (version: Version): Promise<readonly string[]> =>
    (await knownLines?.(version)) ?? visibleLines(reader, url, version);
  const worded: ChangedPart[] = [
    { part: 'text', before: await linesOf(from), after: await linesOf(to) },
    { part: 'title', before: titled(from), after: titled(to) },
  ];
  const reworded = worded.find(differs);
  if (reworded) return reworded;
  const [old, now] = [(await reader.read(url, from)).watched, (await reader.read(url, to)).watched];
  const targets = (['links', 'images'] as const).map(
    (part): ChangedPart => ({ part, before: old?.[part] ?? [], after: now?.[part] ?? [] }),
  );
  return targets.find(differs) ?? { part: 'bytes', before: described(from), after: described(to) };
}

/**
 * The first part that differs between two versions with content, or undefined if a lost body hides it. `knownLines` may
 * know their text without parsing it.
 */
export function changedPart(...asked: Parameters<typeof firstDiffering>): Promise<ChangedPart | undefined> {
  return unlessLost(firstDiffering(...asked));
}
