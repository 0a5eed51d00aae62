// The readings of a page that an alert's conditions are tested on.
import { analyserName, type Rules } from '@webtable/content';
import { isSuccess } from '@webtable/content/http';
import { unlessLost } from '../record/bodies.ts';
import type { Novelty } from '../record/record.ts';
import { analyseVersion } from '../record/sources.ts';
import type { Store } from '../record/store.ts';
import type { Alert } from '../schema/alerts.ts';
import { type Version, withTime } from '../schema/model.ts';
import { isNarrowed } from './definition.ts';
import { hasField, hidesText, isChallenge, type Reading } from './findings.ts';
import { limits } from './limits.ts';

export interface Readings {
  /** Undefined if the page has no content now. */
  readonly now: Reading | undefined;
  /** From the newest, as far back as a broken watch makes necessary. Any that is lost, or that nothing needs, is left out. */
  readonly earlier: readonly Reading[];
}

/** A page's versions before a time that were neither a redirect nor gone, from the newest. */
async function* contentsBefore({ tables }: Store, key: string, time: number): AsyncGenerator<Version> {
  for await (const cell of tables.pages.versions(key, 'version', '', { at: time - 1 }))
    if (isSuccess(cell.value.status)) yield withTime(cell);
}

/** A page's last version before a time that was neither a redirect nor gone. */
export async function lastContent(store: Store, key: string, time: number): Promise<Version | undefined> {
  for await (const version of contentsBefore(store, key, time)) return version;
  return undefined;
}

function readingOf({ recorded: { version, text }, fields }: Novelty): Reading | undefined {
  if (!version || !text || !isSuccess(version.status)) return undefined;
  const { title, unmatched, language } = version;
  return {
    title,
    lines: text.length > 0 ? new TextDecoder().decode(text).split('\n') : [],
    fields,
    unmatched,
    language,
  };
}

/** Whether it is worth reading the earlier version to find out. */
function mayBeBroken(old: Version, now: Reading, rules: Rules): boolean {
  const known = old.analyser === analyserName(rules) ? old.unmatched : undefined;
  const hasLost = now.unmatched?.some((selector) => !known?.includes(selector));
  return now.lines.length === 0 || isChallenge(now) || Boolean(hasLost);
}

export async function readingsOf(store: Store, novelty: Novelty, alerts: readonly Alert[]): Promise<Readings> {
  const { key, recorded, rules, sides } = novelty;
  if (sides) {
    const [before, after] = await sides();
    return { now: after.analysis, earlier: before.analysis ? [before.analysis] : [] };
  }
  const [now, earlier, narrowed] = [readingOf(novelty), [] as Reading[], alerts.filter(isNarrowed)];
  let needsText = narrowed.some(({ appears, vanishes }) => appears ?? vanishes);
  let fields = narrowed.flatMap(({ field }) => (field && now && hasField(now, field) ? [field] : []));
  for await (const old of contentsBefore(store, key, recorded.time)) {
    if (narrowed.length === 0 && !(now && mayBeBroken(old, now, rules))) break;
    const reading = await unlessLost(analyseVersion(store, key, old));
    if (!reading) break;
    earlier.push(reading);
    if (!now || hidesText(now, reading, rules)) break;
    needsText &&= hidesText(reading, now, rules);
    fields = fields.filter((field) => !hasField(reading, field));
    if ((!needsText && fields.length === 0) || earlier.length >= limits.brokenVersions) break;
  }
  return { now, earlier };
}
