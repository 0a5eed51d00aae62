import { essence, METADATA_LABELS } from '@webtable/content';
import { diffLines, type LinkEdit } from '@webtable/content/diff';
import type { History, Version, VersionPair, Weighed } from '@webtable/history';
import { chooseVersions, describeTarget, diffLinks, diffMetadata } from '@webtable/history/queries';
import { PART_LABELS } from '../compare/parts.ts';
import { markTables } from '../diff/columns.ts';
import { compareLines } from '../diff/compare.ts';
import { imagesReplaced } from '../diff/images.tsx';
import { inPieces } from '../diff/pieces.ts';
import { type DiffRow, diffRows } from '../diff/rows.ts';
import { weighingOf } from '../diff/weight.tsx';
import { type ComparedScreenshots, compareVersionScreenshots } from '../screenshots/index.ts';

export interface Side {
  readonly url: string;
  readonly version: Version | undefined;
}

export interface LineDiff {
  /** The part of the page that the lines are of. */
  readonly name: string;
  readonly rows: readonly DiffRow[];
  readonly isSource?: boolean;
}

/** An image at one time. `src` holds its bytes, and is absent if they are not kept or are too large. */
export interface EmbeddedImage {
  readonly time: number;
  readonly src?: string;
}

/** All that the file of a diff shows. */
export interface DiffContents {
  readonly before: Side;
  readonly after: Side;
  readonly weighed?: Weighed;
  /** Sentences that a reader needs in order to understand the rest. */
  readonly notes: readonly string[];
  readonly parts: readonly LineDiff[];
  readonly links?: readonly LinkEdit[];
  readonly screenshots?: ComparedScreenshots;
  readonly images?: readonly { readonly url: string; readonly before: EmbeddedImage; readonly after: EmbeddedImage }[];
}

export interface DiffRequest {
  readonly from?: number;
  readonly to?: number;
  readonly withSource: boolean;
  /** How many unchanged lines to show around each edit. */
  readonly context: number;
}

/** How much of the replaced images one file holds. */
const IMAGE_BYTES = 32 * 1024 * 1024;

const dataUrl = (type: string, bytes: Buffer): string => `data:${type};base64,${bytes.toString('base64')}`;

function lineDiff(name: string, before: readonly string[], after: readonly string[], context = Infinity): LineDiff {
  return { name, rows: diffRows(inPieces(diffLines(before, after)), context) };
}

async function embeddedImages({ pages }: History, replaced: readonly { url: string; from: number; to: number }[]) {
  let left = IMAGE_BYTES;
  const embed = async (url: string, time: number): Promise<EmbeddedImage> => {
    const version = await pages.version(url, time);
    if (!version || version.size > left) return { time };
    left -= version.size;
    return { time, src: dataUrl(essence(version.type), await pages.body(url, version)) };
  };
  const images = [];
  for (const { url, from, to } of replaced)
    images.push({ url, before: await embed(url, from), after: await embed(url, to) });
  return images;
}

/** The same two versions that the Diff screen chooses, compared in every way that a file can hold. */
export async function diffContents(history: History, url: string, request: DiffRequest): Promise<DiffContents> {
  const { from, to, context, withSource } = request;
  const images = await imagesReplaced(history, url, to);
  const pair: VersionPair = await chooseVersions(history.pages, url, { from: from ?? (images && to), to });
  const times = from === undefined ? {} : { from, to: to ?? Number.MAX_SAFE_INTEGER };
  const compare = (mode: 'text' | 'source') =>
    compareLines(history, url, pair, { mode, times, context, cursor: undefined });
  const [before, after] = [pair.from, pair.to].map((version): Side => ({ url, version })) as [Side, Side];
  const { fromTarget, toTarget, ...text } = await compare('text');
  const metadata = await diffMetadata(history, url, pair);
  const parts: LineDiff[] = [
    { name: 'Text', rows: await markTables(history, text.rows, fromTarget ?? before, toTarget ?? after) },
    ...metadata.map((edit) => lineDiff(METADATA_LABELS[edit.field], edit.before, edit.after)),
    ...(withSource ? [{ name: 'Source', rows: (await compare('source')).rows, isSource: true }] : []),
  ];
  const weighing = images && pair.from?.time === pair.to.time ? images : await weighingOf(history, url, pair);
  const screenshots = await compareVersionScreenshots(history, url, pair, (_url, _screenshot, png) =>
    dataUrl('image/png', png),
  );
  const redirected = (side: string, target: typeof toTarget) =>
    target && (describeTarget(target) ?? `The ${side} version redirects, so its text is that of ${target.url}.`);
  const notes = [
    pair.from &&
      pair.from.time > pair.to.time &&
      'This diff runs backwards: what is marked as added is what the page lost.',
    redirected('earlier', fromTarget),
    redirected('later', toTarget),
  ];
  return {
    before,
    after,
    weighed: weighing && !('unweighed' in weighing && weighing.unweighed) ? weighing : undefined,
    notes: notes.filter((note) => typeof note === 'string'),
    parts,
    links: await diffLinks(history, url, pair),
    screenshots: screenshots.before || screenshots.after ? screenshots : undefined,
    images: images && (await embeddedImages(history, images.replacedImages)),
  };
}

/** Two URLs as they were at one time, part by part. */
export async function comparisonContents(
  history: History,
  urls: readonly [string, string],
  { at, context }: { readonly at?: number; readonly context: number },
): Promise<DiffContents> {
  const notes: string[] = [];
  const sideOf = async (url: string) => {
    const [visit] = await history.pages.visits(url, { at, limit: 1 }).toArray();
    if (visit && !visit.state)
      notes.push(`The last visit to ${url} failed, so an earlier version is compared. ${visit.message}`);
    return { url, version: await history.pages.requireVersion(url, at) };
  };
  const [before, after] = [await sideOf(urls[0]), await sideOf(urls[1])];
  const differences = await history.compare(before, after);
  if (differences.length === 0) notes.push('The two are the same, apart from their addresses.');
  const parts = differences.map(({ part, first, second }) => lineDiff(PART_LABELS[part], first, second, context));
  return { before, after, notes, parts };
}
