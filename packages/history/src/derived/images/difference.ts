import { createHash } from 'node:crypto';
import { limits } from '../../limits.ts';
import type { Difference, WeighedEdit } from '../../schema/feed.ts';
import type { ReplacedImage } from '../../schema/images.ts';
import type { Tables } from '../../schema/tables.ts';

export function reasonFor(images: readonly ReplacedImage[]): string {
  const [{ url, again }, others] = [images[0] as ReplacedImage, images.length - 1];
  if (others > 0) return `the image ${url} and ${others} more were replaced`;
  return `the image ${url} was replaced${again ? ' again, and is not reported while it differs at every visit' : ''}`;
}

const digestOf = (images: readonly ReplacedImage[]): string =>
  createHash('sha1')
    .update(images.map(({ url, to }) => `replaced ${to} ${url}`).join('\n'))
    .digest('base64url');

/** The images of a page that were replaced at a time, if that is one of its changes. Each is one edit. */
export async function imageDifference(tables: Tables, key: string, time: number): Promise<Difference | undefined> {
  const images = await (await tables.images.find())?.value(key, 'shown', time);
  if (!images) return undefined;
  const edits = images.slice(0, limits.editsKept).map(
    (image): WeighedEdit => ({
      part: 'images',
      passage: [{ kind: 'added', text: image.url }],
      digest: digestOf([image]),
      weight: 'minor',
      reason: reasonFor([image]),
    }),
  );
  const passages = edits.slice(0, limits.passages).map(({ passage }) => passage);
  return {
    part: 'images',
    passages,
    more: images.length - passages.length,
    digest: digestOf(images),
    edits,
    weight: 'minor',
    reason: reasonFor(images),
    replacedImages: images,
  };
}
