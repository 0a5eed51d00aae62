import { comparableText } from '@webtable/content/diff';
import { isSuccess } from '@webtable/content/http';
import type { Version } from '../../schema/model.ts';
import type { Pages } from '../pages.ts';
import type { Pace } from './background.ts';

/** A paragraph, with the time of the version from which the page has had it without a break. */
export interface BlamedLine {
  readonly text: string;
  readonly time: number;
}

/** Moving or respacing a paragraph does not make it new, and neither does a spell in which the page was gone or redirected. */
export async function blame(pages: Pages, url: string, version: Version, pace: Pace): Promise<BlamedLine[]> {
  if (!isSuccess(version.status)) return [];
  const lines = (await pages.read(url, version)).lines.map((text) => ({ text, time: version.time }));
  const total = (await pages.summary(url))?.versions ?? 1;
  let [open, newer, seen] = [lines, version, 0];
  for await (const older of pages.versions(url, { at: version.time - 1 })) {
    await pace(++seen / total);
    if (!isSuccess(older.status)) continue;
    if (older.fingerprint !== newer.fingerprint || older.analyser !== newer.analyser) {
      const copies = new Map<string, number>();
      for (const text of (await pages.read(url, older)).lines.map(comparableText))
        copies.set(text, (copies.get(text) ?? 0) + 1);
      open = open.filter((line) => {
        const text = comparableText(line.text);
        const left = copies.get(text) ?? 0;
        copies.set(text, left - 1);
        return left > 0;
      });
    }
    if (open.length === 0) break;
    for (const line of open) line.time = older.time;
    newer = older;
  }
  return lines;
}
