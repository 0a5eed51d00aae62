import { WebtableError } from '@webtable/engine';
import { type DamagedPage, formatTime, History } from '@webtable/history';
import { readDatabase } from '@webtable/service';
import { counted, print } from '../terminal/output.ts';

export interface PageDamage extends Omit<DamagedPage, 'lostBodies' | 'lostScreenshots'> {
  readonly lostScreenshots?: readonly string[];
  readonly lostBodies: readonly string[];
}

/** None if the database holds no history. */
export async function findDamagedPages(location: string): Promise<PageDamage[]> {
  const found: PageDamage[] = [];
  try {
    await readDatabase(location, async (db) => {
      for await (const page of (await History.open(db)).damaged())
        found.push({
          ...page,
          lostBodies: page.lostBodies.map(formatTime),
          lostScreenshots: page.lostScreenshots?.map(formatTime),
        });
    });
  } catch (error) {
    if (!(error instanceof WebtableError && error.code === 'NOT_FOUND')) throw error;
  }
  return found;
}

export async function printDamagedPages(pages: readonly PageDamage[]): Promise<void> {
  for (const { url, lostBodies, lostScreenshots = [], needsReindex } of pages) {
    const [first, last] = [lostBodies[0], lostBodies.at(-1)];
    if (first === last && first) await print(`${url} has lost the body of its version from ${first}.`);
    else if (first)
      await print(`${url} has lost the bodies of ${counted(lostBodies.length, 'version')}, from ${first} to ${last}.`);
    if (lostScreenshots.length > 0)
      await print(
        `${url} has lost ${counted(lostScreenshots.length, 'screenshot')}, the last from ${lostScreenshots.at(-1)}.`,
      );
    if (needsReindex) await print(`${url} has versions or a summary that disagree with its visits.`);
  }
}

/** What to do about them. */
export function remedies(pages: readonly PageDamage[]): string[] {
  const bodies = 'A crawl or an import that meets the same bytes stores a lost body again.';
  return [
    ...(pages.some(({ needsReindex }) => needsReindex)
      ? ['"webtable reindex" makes versions and summaries again.']
      : []),
    ...(pages.some(({ lostBodies }) => lostBodies.length > 0) ? [bodies] : []),
    ...(pages.some(({ lostScreenshots }) => lostScreenshots)
      ? ['An import of an archive that has a lost screenshot stores it again.']
      : []),
  ];
}
