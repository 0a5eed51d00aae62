import { urlOf } from '@webtable/engine/web';
import { readBody } from '../record/bodies.ts';
import { momentsOf } from '../record/moments.ts';
import { readPng } from '../record/screenshots.ts';
import { readDrawn } from '../record/sources.ts';
import { withTime } from '../schema/model.ts';
import type { Readers, Tables } from '../schema/tables.ts';

export interface DamagedPage {
  readonly url: string;
  /** The times of the versions whose bodies or drawn pages are lost, oldest first. */
  readonly lostBodies: readonly number[];
  /** The times of the screenshots that are lost, oldest first, if there are any. */
  readonly lostScreenshots?: readonly number[];
  /** Set if its versions or its summary disagree with its visits, which `reindex` puts right. */
  readonly needsReindex: boolean;
}

async function lostScreenshotsOf(tables: Readers, key: string): Promise<number[]> {
  const lost: number[] = [];
  for await (const cell of (await tables.drawings.find())?.versions(key, 'screenshot', '', { reverse: true }) ?? [])
    if (!(await readPng(tables, key, withTime(cell)))) lost.push(cell.timestamp);
  return lost;
}

async function inspect(tables: Readers, key: string): Promise<DamagedPage | undefined> {
  const summary = await tables.pages.value(key, 'summary', '');
  const lostBodies: number[] = [];
  let [versions, lastVisit, incomplete] = [0, -Infinity, false];
  for await (const { time, version, visit, missing } of momentsOf(tables.pages, key)) {
    lastVisit = time;
    if (version) versions++;
    if (missing || !visit) incomplete = true;
    const found =
      version ?? (missing && { ...missing, time, sha1: '', size: visit?.status === 304 ? 1 : (visit?.size ?? 0) });
    if (!found) continue;
    if (!(await readBody(tables, key, found)) || (found.drawn && !(await readDrawn(tables, key, found))))
      lostBodies.push(time);
  }
  const lostScreenshots = await lostScreenshotsOf(tables, key);
  const needsReindex =
    incomplete || versions !== (summary?.versions ?? 0) || lastVisit !== (summary?.lastVisit ?? -Infinity);
  const damaged = { url: urlOf(key), lostBodies, needsReindex };
  if (lostScreenshots.length > 0) return { ...damaged, lostScreenshots };
  return needsReindex || lostBodies.length > 0 ? damaged : undefined;
}

/** The pages that are not whole, in row order. It reads every body, as they all were at one moment. */
export async function* damagedPages(tables: Tables): AsyncGenerator<DamagedPage> {
  using snapshot = tables.db.snapshot();
  const drawings = await tables.drawings.find();
  const still = {
    pages: snapshot.of(tables.pages),
    bodies: snapshot.of(tables.bodies),
    drawings: { find: async () => drawings && snapshot.of(drawings) },
  };
  for await (const key of still.pages.keys({ families: ['summary', 'version', 'visit'] })) {
    const damaged = await inspect(still, key);
    if (damaged) yield damaged;
  }
}
