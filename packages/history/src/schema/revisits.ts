import { type Database, json, type KeyValue } from '@webtable/engine';
import type { Revisit } from '@webtable/warc';

/** Where a capture is stored. */
export interface Place {
  readonly url: string;
  readonly time: number;
}

export interface Waiting extends Omit<Revisit, 'drawn'> {
  /** The import that last met it. */
  readonly run?: string;
  /** In base 64. */
  readonly drawn?: { readonly html: string; readonly screenshot?: string; readonly loads?: readonly string[] };
}

export function toWaiting({ drawn, ...revisit }: Revisit): Waiting {
  const encode = (bytes: Uint8Array): string => Buffer.from(bytes).toString('base64');
  if (!drawn) return revisit;
  return {
    ...revisit,
    drawn: { ...drawn, html: encode(drawn.html), screenshot: drawn.screenshot && encode(drawn.screenshot) },
  };
}

export function fromWaiting({ drawn, ...revisit }: Waiting): Revisit {
  if (!drawn) return revisit;
  const screenshot = drawn.screenshot === undefined ? undefined : Buffer.from(drawn.screenshot, 'base64');
  return { ...revisit, drawn: { ...drawn, html: Buffer.from(drawn.html, 'base64'), screenshot } };
}

export async function openRevisitTables(
  db: Database,
): Promise<{ originals: KeyValue<Place>; waiting: KeyValue<Waiting> }> {
  return {
    originals: await db.keyValue('webtable.originals', { value: json<Place>(), compression: 'deflate' }),
    waiting: await db.keyValue('webtable.revisits', { value: json<Waiting>(), compression: 'deflate' }),
  };
}

/** Deletes the names of erased pages' captures, and their revisits that wait for an original. */
export async function eraseFromRevisits(db: Database, isErased: (url: string) => boolean): Promise<void> {
  for (const table of Object.values(await openRevisitTables(db)))
    for await (const [key, { url }] of table.entries()) if (isErased(url)) await table.delete(key);
}
