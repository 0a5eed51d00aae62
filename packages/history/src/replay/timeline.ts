import type { Pages } from '../queries/pages.ts';
import type { Version } from '../schema/model.ts';
import type { StoredCapture } from './captures.ts';
import { replayLimits } from './limits.ts';

export interface ReplayTimeline {
  /** The first and last captures' times. */
  readonly first: number;
  readonly last: number;
  /** How many the page has. */
  readonly versions: number;
  /** The last version of each stretch that has any, oldest first. */
  readonly marks: readonly Version[];
  /** The versions on either side of the capture's. */
  readonly previous: Version | undefined;
  readonly next: Version | undefined;
}

/** A page's life around one capture, in a number of reads that does not grow with its versions. */
export async function timelineOf(pages: Pages, { url, time, version }: StoredCapture): Promise<ReplayTimeline> {
  const after = async (since?: number): Promise<Version | undefined> =>
    (await pages.versions(url, { since, reverse: true, limit: 1 }).toArray())[0];
  const summary = await pages.summary(url);
  const [first, last] = [(await after())?.time ?? time, summary?.lastSeen ?? time];
  const stretch = Math.ceil((last - first + 1) / replayLimits.timelineMarks);
  const marks: Version[] = [];
  for (let mark = await pages.version(url, last); mark; ) {
    marks.unshift(mark);
    mark = await pages.version(url, mark.time - ((mark.time - first) % stretch) - 1);
  }
  const [previous, next] = [await pages.version(url, version.time - 1), await after(version.time + 1)];
  return { first, last, versions: summary?.versions ?? marks.length, marks, previous, next };
}
