// The one place that says what a version is read from: its drawn page if it has one, and otherwise its body.
import { type Analysis, analyse, bodyDigest, type Source } from '@webtable/content';
import { formatTime, notFound } from '@webtable/content/input';
import { urlOf } from '@webtable/engine/web';
import { type Version, withTime } from '../schema/model.ts';
import type { Readers } from '../schema/tables.ts';
import { asBuffer, LostBody, requireBody } from './bodies.ts';
import type { Store } from './store.ts';

/** A whole version, or only the time at which one was in force. */
export type WantedVersion = Pick<Version, 'time' | 'type'> & Partial<Version>;

/** Whether anything is stored of a page that a browser made. */
export async function wasEverDrawn({ drawings }: Readers, key: string): Promise<boolean> {
  const keys = await (await drawings.find())?.keys({ from: key, to: key }).toArray();
  return Boolean(keys?.length);
}

/** A version's drawn page. Undefined if it has none, or if that is lost. */
export async function readDrawn(
  { drawings }: Readers,
  key: string,
  { time, drawn }: Pick<Version, 'time' | 'drawn'>,
): Promise<Buffer | undefined> {
  const html = drawn && (await (await drawings.find())?.value(key, 'html', '', { at: time }));
  return html && bodyDigest(html) === drawn ? asBuffer(html) : undefined;
}

/** Throws `NOT_FOUND` if the version was not drawn, and `LostBody` rather than give any other drawn page. */
export async function requireDrawn(
  tables: Readers,
  key: string,
  version: Pick<Version, 'time' | 'drawn'>,
): Promise<Buffer> {
  const html = await readDrawn(tables, key, version);
  if (html) return html;
  const named = `The version of ${urlOf(key)} from ${formatTime(version.time)}`;
  if (!version.drawn)
    throw notFound(`${named} was not drawn in a browser. A crawl with --render-all draws every page.`);
  const stored = await tables.pages.value(key, 'version', '', { at: version.time });
  throw stored?.drawn === version.drawn
    ? new LostBody(key, version.time, 'drawn page')
    : notFound(`${named} has been removed.`);
}

/** `bytes` are the version's drawn page if it has one, and otherwise its body. */
export function asSource(key: string, { type, drawn, loaded }: Omit<WantedVersion, 'time'>, bytes: Buffer): Source {
  const url = urlOf(key);
  if (drawn) return { url, type: 'text/html; charset=utf-8', body: bytes, role: 'drawn' };
  return loaded ? { url, type, body: bytes, role: 'loaded' } : { url, type, body: bytes };
}

export async function requireSource(tables: Readers, key: string, wanted: WantedVersion): Promise<Source> {
  const cell = wanted.digest ? undefined : await tables.pages.version(key, 'version', '', { at: wanted.time });
  const version = cell ? { ...withTime(cell), type: wanted.type } : wanted;
  return asSource(key, version, await (version.drawn ? requireDrawn : requireBody)(tables, key, version));
}

/** A version's title, text and links, under the rules that its site has now. */
export async function analyseVersion({ tables, sites }: Store, key: string, version: WantedVersion): Promise<Analysis> {
  return analyse(await requireSource(tables, key, version), await sites.rulesFor(key));
}
