// Where a page starts or stops being drawn, its two versions differ whether or not anyone edited it. So like is compared
// with like: the drawn page with the last one that was drawn, or else the two pages as they were served. The exception
// is a page that a rendering crawl passed over: its served page was taken for the whole, so the drawn page is compared with that.
import { type Analysis, analyse, metadataLines, type Rules } from '@webtable/content';
import { comparableText } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import type { Version } from '../schema/model.ts';
import type { Entry } from './page-write.ts';
import { asSource } from './sources.ts';

export const hasContent = ({ status, loaded }: Version): boolean => isSuccess(status) && !loaded;

/** Whether both versions have content, and only one of them was drawn. */
export function isSwitch(old: Version, now: Version): boolean {
  return !old.drawn !== !now.drawn && hasContent(old) && hasContent(now);
}

/** The same version, to be read from its body. */
export function asServed(version: Version): Version {
  return { ...version, drawn: undefined };
}

export interface Side {
  readonly version: Version;
  /** Undefined if what it is read from is lost. */
  readonly analysis: Analysis | undefined;
}

async function sideOf(key: string, entry: Entry, version: Version, rules: Rules): Promise<Side> {
  const bytes = await (version.drawn ? entry.drawn() : entry.body());
  const analysis = bytes && (await analyse(asSource(key, version, bytes), rules));
  return { version: analysis ? { ...version, title: analysis.title } : version, analysis };
}

function itemsOf({ title = '', lines, watched }: Analysis): string[] {
  return [
    ...[title, ...lines].map(comparableText),
    ...(watched?.links ?? []),
    ...(watched?.images ?? []),
    ...metadataLines(watched?.metadata),
  ];
}

/** What a drawn page says that the served one does not. */
function addedByScripts(drawn: Analysis, served: Analysis | undefined): string {
  const known = new Set(served && itemsOf(served));
  return itemsOf(drawn)
    .filter((item) => !known.has(item))
    .join('\n');
}

/**
 * The two sides to compare across a switch. `lastDrawn` gives the last drawn version up to `before`. That is compared only
 * if the scripts' own part differs, since any edit to the served page in between has been a change already.
 */
export async function sidesOfSwitch(
  key: string,
  [before, after]: readonly [Entry, Entry],
  lastDrawn: () => Promise<Entry | undefined>,
  rules: Rules,
): Promise<readonly [Side, Side]> {
  const served = (entry: Entry): Promise<Side> => sideOf(key, entry, asServed(entry.version), rules);
  if (after.version.wasPassedOver) return [await served(before), await sideOf(key, after, after.version, rules)];
  const sides = [await served(before), await served(after)] as const;
  const earlier = after.version.drawn ? await lastDrawn() : undefined;
  if (!earlier || earlier.version.drawn === after.version.drawn) return sides;
  const old = await sideOf(key, earlier, earlier.version, rules);
  const now = await sideOf(key, after, after.version, rules);
  if (!old.analysis || !now.analysis || old.analysis.fingerprint === now.analysis.fingerprint) return sides;
  const added = addedByScripts(old.analysis, (await served(earlier)).analysis);
  return added === addedByScripts(now.analysis, sides[1].analysis) ? sides : [old, now];
}
