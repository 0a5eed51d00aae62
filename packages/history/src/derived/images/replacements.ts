// Which of an image's versions are replacements. Each depends only on the visits up to its own time.
import { analyserName } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { unlessLost } from '../../record/bodies.ts';
import { analyseVersion } from '../../record/sources.ts';
import type { Store } from '../../record/store.ts';
import type { Replacement } from '../../schema/images.ts';
import { type Version, withTime } from '../../schema/model.ts';
import { limits } from './limits.ts';

export const isImage = ({ kind, type, status }: Omit<Version, 'time'>): boolean =>
  kind === 'asset' && isSuccess(status) && !/script|json|font|wasm|audio|video/i.test(type);

/** A version whose picture differs from the one before. It has no `replacement` if it is not to be reported. */
export interface NewPicture {
  readonly time: number;
  readonly streak: number;
  readonly replacement?: Replacement;
}

/** The image's new pictures from a time on, oldest first. `streaks` has those of the earlier ones, by their times. */
export async function* newPictures(
  store: Store,
  key: string,
  since: number,
  streaks: ReadonlyMap<number, number>,
): AsyncGenerator<NewPicture> {
  const { pages } = store.tables;
  const analyser = analyserName(await store.sites.rulesFor(key));
  const pictureOf = async (version: Version): Promise<string | undefined> =>
    version.analyser === analyser
      ? version.fingerprint
      : (await unlessLost(analyseVersion(store, key, version)))?.fingerprint;
  const earlier = await pages.versions(key, 'version', '', { at: since - 1, limit: limits.recentVersions }).toArray();
  const versions = pages.versions(key, 'version', '', { since: earlier.at(-1)?.timestamp ?? since, reverse: true });
  const recent: string[] = [];
  let last: { began: number; time: number; streak: number } | undefined;
  for await (const version of versions.map(withTime)) {
    const { time } = version;
    const picture = isImage(version) ? await pictureOf(version) : undefined;
    if (!picture) continue;
    if (last && picture === recent.at(-1)) {
      last.time = time;
      continue;
    }
    let streak = time < since ? (streaks.get(time) ?? 0) : 0;
    if (last && time >= since) {
      const lastSeen = await lastSeenIn(store, key, last.time, time);
      streak = lastSeen > last.began ? 1 : last.streak + 1;
      const isReported = streak <= limits.streak && recent.filter((each) => each === picture).length < limits.returns;
      const again = streak === limits.streak || undefined;
      yield { time, streak, replacement: isReported ? { from: last.time, lastSeen, again } : undefined };
    }
    last = { began: time, time, streak };
    if (recent.push(picture) > limits.recentVersions) recent.shift();
  }
}

/** The last visit before `until` that found the image, whose version began at `since`. */
async function lastSeenIn({ tables }: Store, key: string, since: number, until: number): Promise<number> {
  for await (const { timestamp, value } of tables.pages.versions(key, 'visit', '', { since, at: until - 1 }))
    if (value.state && isSuccess(value.state.status)) return timestamp;
  return since;
}
