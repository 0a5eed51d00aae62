// A screenshot is kept at the time of its visit, and stands for the page until the next change.
import { bodyDigest } from '@webtable/content';
import type { Screenshot } from '../schema/drawings.ts';
import { type Version, withTime } from '../schema/model.ts';
import type { Readers } from '../schema/tables.ts';
import { asBuffer } from './bodies.ts';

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
  { time, drawn }: Pick<Version, 'time' | 'drawn'>,
): Promise<Screenshot | undefined> {
  if (!drawn) return undefined;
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
