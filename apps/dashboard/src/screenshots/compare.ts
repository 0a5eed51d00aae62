import type { ImageSize, Region } from '@webtable/content/images';
import { WebtableError } from '@webtable/engine';
import {
  formatTime,
  type History,
  isLostBody,
  type Screenshot,
  type Version,
  type VersionPair,
} from '@webtable/history';
import { href } from '../components/links.ts';

export const SCREENSHOT_PATH = '/screenshot';

export interface Picture extends Screenshot, ImageSize {
  /** Where the PNG is served. */
  readonly src: string;
  /** What it shows and the other does not. Absent unless both sides have a picture, and they could be compared. */
  readonly regions?: readonly Region[];
}

export interface ComparedScreenshots {
  readonly before?: Picture;
  readonly after?: Picture;
  /** A sentence for each thing that is missing or could not be done. */
  readonly problems: readonly string[];
}

/** Gives a picture's address, from its page and its bytes. */
export type Locate = (url: string, screenshot: Screenshot, png: Buffer) => string;

const served: Locate = (url, { time }) => href(SCREENSHOT_PATH, { url, at: formatTime(time) });

/** The screenshots of two versions, with the regions that differ. It may take seconds, so it belongs on a request thread. */
export async function compareVersionScreenshots(
  { pages }: History,
  url: string,
  { from, to }: VersionPair,
  locate: Locate = served,
): Promise<ComparedScreenshots> {
  const { compareScreenshots, pngSize } = await import('@webtable/content/images');
  const problems: string[] = [];
  async function read(side: string, version: Version | undefined): Promise<{ picture?: Picture; png?: Buffer }> {
    const screenshot = version && (await pages.screenshot(url, version));
    const png =
      screenshot &&
      (await pages.png(url, screenshot).catch((error: unknown) => {
        if (!isLostBody(error)) throw error;
      }));
    const size = png && pngSize(png);
    if (screenshot && png && size)
      return { picture: { ...screenshot, ...size, src: locate(url, screenshot, png) }, png };
    if (screenshot) problems.push(`The ${side} version’s screenshot is lost or damaged.`);
    else problems.push(version ? `The ${side} version has no screenshot.` : 'There is no earlier version.');
    return {};
  }

  const [before, after] = [await read('earlier', from), await read('later', to)];
  const unmarked = { before: before.picture, after: after.picture, problems };
  if (!before.png || !after.png) return unmarked;
  if (before.picture?.time === after.picture?.time) {
    if (from?.time !== to.time)
      problems.push('These versions share one screenshot, since no change lies between them.');
    return { after: after.picture, problems };
  }
  try {
    const marked = compareScreenshots(before.png, after.png);
    return {
      before: { ...(before.picture as Picture), ...marked.before },
      after: { ...(after.picture as Picture), ...marked.after },
      problems,
    };
  } catch (error) {
    if (!(error instanceof WebtableError)) throw error;
    problems.push(`${error.message} No regions are marked.`);
    return unmarked;
  }
}
