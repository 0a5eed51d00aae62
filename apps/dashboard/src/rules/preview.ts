import { type Rules, summariseOnAnyThread } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { rowKey } from '@webtable/engine/web';
import { type Area, type Change, type History, isLostBody, type Weighed } from '@webtable/history';
import { uniteRules } from '@webtable/history/sites';
import { limits } from './limits.ts';

export interface Preview {
  /** The changes that would be none, newest first. */
  readonly hidden: readonly (Change & Weighed)[];
  readonly tried: number;
  /** Set if there are older changes that were not tried. */
  readonly partial: boolean;
}

/** Whether a page's change at a time would be none under one more rule. */
export async function wouldHide({ pages, sites }: History, url: string, time: number, more: Rules): Promise<boolean> {
  const pair = await pages.versions(url, { at: time, limit: 2 }).toArray();
  // A replaced image is a change at a time when the page itself has no version.
  if (pair.length < 2 || pair[0]?.time !== time || !pair.every(({ status }) => isSuccess(status))) return false;
  const rules = uniteRules([await sites.rulesFor(rowKey(url)), more]);
  try {
    const [now, old] = await Promise.all(
      pair.map(async (version) =>
        summariseOnAnyThread({ url, type: version.type, body: await pages.body(url, version) }, rules),
      ),
    );
    return now?.fingerprint === old?.fingerprint;
  } catch (error) {
    if (isLostBody(error)) return false;
    throw error;
  }
}

/** Tries a rule on the latest changes in some areas. With `seed`, only on the pages that belong to that site. */
export async function previewRule(
  history: History,
  under: readonly Area[],
  rule: Rules,
  seed?: string,
): Promise<Preview> {
  const endMs = performance.now() + limits.previewMs;
  const hidden: (Change & Weighed)[] = [];
  let tried = 0;
  for await (const change of history.changes({ under, kinds: ['changed'] })) {
    if (tried >= limits.previewChanges || performance.now() > endMs) return { hidden, tried, partial: true };
    if (seed && !(await history.sites.ownersOf(rowKey(change.url))).some((owner) => owner.seed === seed)) continue;
    tried++;
    if (await wouldHide(history, change.url, change.time, rule)) hidden.push(change);
  }
  return { hidden, tried, partial: false };
}
