// A page that fails several visits in a row is reported once, and once more when it answers again.
import type { Version as Cell } from '@webtable/engine';
import { limits } from '../limits.ts';
import type { ChangeKind, Visit } from '../schema/model.ts';
import type { Tables } from '../schema/tables.ts';
import type { WritePlanner } from './page-write.ts';

const FAILURES = limits.failuresReported;

interface Outage {
  readonly time: number;
  readonly kind: ChangeKind;
  readonly visit: Visit;
}

function isBlocked({ status, error }: Visit): boolean {
  return error === 'robots' || status === 401 || status === 403 || status === 451;
}

/** What a visit is reported as, given how many failed just before it. */
export function outageOf(visit: Visit, failures: number): ChangeKind | undefined {
  if (visit.state) return failures >= FAILURES ? 'back' : undefined;
  if (failures !== FAILURES - 1) return undefined;
  return isBlocked(visit) ? 'blocked' : 'unreachable';
}

/** The reports among a page's visits, which are oldest first. */
function outagesIn(visits: readonly Cell<Visit>[]): Outage[] {
  let failures = 0;
  return visits.flatMap(({ timestamp: time, value: visit }): Outage[] => {
    const kind = outageOf(visit, failures);
    failures = visit.state ? 0 : failures + 1;
    return kind ? [{ time, kind, visit }] : [];
  });
}

/** Brings the reports up to date with a visit at any time, and returns the kind of its own, if it has one. */
export async function reportOutages(
  { pages }: Tables,
  plan: WritePlanner,
  key: string,
  added: Cell<Visit>,
): Promise<ChangeKind | undefined> {
  const earlier = (
    await pages.versions(key, 'visit', '', { at: added.timestamp, limit: FAILURES }).toArray()
  ).reverse();
  const later = await pages
    .versions(key, 'visit', '', { since: added.timestamp, reverse: true, limit: FAILURES })
    .toArray();
  const since = (visits: Cell<Visit>[]): Outage[] => outagesIn(visits).filter(({ time }) => time >= added.timestamp);
  for (const { time, kind } of since([...earlier, ...later])) plan.removeChange(time, 'outage', kind);
  const outages = since([...earlier, added, ...later]);
  for (const { time, kind, visit } of outages)
    plan.addChange(time, 'outage', { kind, status: visit.status, message: visit.message });
  return outages.find(({ time }) => time === added.timestamp)?.kind;
}
