// A screenshot is kept at the time of its visit, and stands for the page until the next change.
import { bodyDigest } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import type { Screenshot } from '../schema/drawings.ts';
import { type Version, withTime } from '../schema/model.ts';
import type { Readers } from '../schema/tables.ts';
import { asBuffer } from './bodies.ts';
import { WritePlanner } from './page-write.ts';
import type { Store } from './store.ts';

/** The newest screenshot up to a time, unless the page changed in between. */
export async function screenshotAt(
  { drawings, pages }: Readers,
  key: string,
  at: number | undefined,
): Promise<Screenshot | undefined> {
  const cell = await (await drawings.find())?.version(key, 'screenshot', '', { at });
  if (!cell) return undefined;
  for await (const { value } of pages.versions(key, 'version', '', { since: cell.timestamp + 1, at }))
    if (value.change) return undefined;
  return withTime(cell);
}

export async function screenshotOf(
  tables: Readers,
  key: string,
  { time }: Pick<Version, 'time'>,
): Promise<Screenshot | undefined> {
  const [next] = await tables.pages
    .versions(key, 'version', '', { since: time + 1, reverse: true, limit: 1 })
    .toArray();
  return screenshotAt(tables, key, next && next.timestamp - 1);
}

/** Undefined if it is lost. */
export async function readPng(
  { drawings }: Readers,
  key: string,
  { time, digest }: Screenshot,
): Promise<Buffer | undefined> {
  const png = await (await drawings.find())?.value(key, 'png', '', { since: time, at: time });
  return png && bodyDigest(png) === digest ? asBuffer(png) : undefined;
}

/** Stores a visit's screenshot if the visit found a change, or if the page has none since its last change. */
export async function keepScreenshot(
  tables: Readers,
  plan: WritePlanner,
  key: string,
  time: number,
  png: Uint8Array,
  isChange: boolean,
): Promise<void> {
  const kept = isChange ? undefined : await screenshotAt(tables, key, time);
  if (kept && (await readPng(tables, key, kept))) return;
  plan.putScreenshot(kept?.digest === bodyDigest(png) ? kept.time : time, png);
}

/** As `keepScreenshot`, for a visit that is stored already and found content. Resolves to whether it was stored. */
export function addScreenshot(
  { tables, locks, committer }: Store,
  key: string,
  time: number,
  png: Uint8Array,
): Promise<boolean> {
  return locks.run(key, async () => {
    const summary = await tables.pages.value(key, 'summary', '');
    const visit = await tables.pages.value(key, 'visit', '', { since: time, at: time });
    if (!visit?.state || !isSuccess(visit.state.status)) return false;
    const plan = new WritePlanner(key);
    await keepScreenshot(tables, plan, key, time, png, false);
    if (plan.isEmpty) return false;
    await committer.commit(plan.finish(summary, summary));
    return true;
  });
}
