// Images that were replaced at their URLs, and the changes that this made of the pages that showed them.
import { json, type Schema } from '@webtable/engine';
import { isAsset, type Version } from './model.ts';
import { MINUTE } from './pending.ts';

export interface Replacement {
  /** The time of the image's version before. */
  readonly from: number;
  /** The last visit that found that version. */
  readonly lastSeen: number;
  /** Set if it was also replaced at the visit before, so that more in a row will not be reported. */
  readonly again?: true;
}

/** An image of a page, with the times of its versions before and after it was replaced. */
export interface ReplacedImage {
  readonly url: string;
  readonly from: number;
  readonly to: number;
  readonly again?: Replacement['again'];
}

const byTime = { qualifier: 'integer', keep: { versions: 1 }, compression: 'deflate' } as const;

export const IMAGES = {
  /** A row for each image, with a column for each replacement that is reported. */
  replaced: { value: json<Replacement>(), ...byTime },
  /** A row for each image, with a column for each new picture: at how many visits in a row the picture had differed. */
  streak: { value: 'number', ...byTime },
  /** A row for each page, with a column for each of its changes that have the cause `image`. */
  shown: { value: json<readonly ReplacedImage[]>(), ...byTime },
  /** Work for `updateDerived`: the times at which a page's or an image's versions have been added, removed or read again. */
  pending: { value: 'text', ...byTime },
  /** Work for `updateDerived`: the times of an image's replacements whose pages have yet to be found. */
  unplaced: { value: 'text', ...byTime },
  /** Work for `updateDerived`: the times from which a page's changes with the cause `image` may be wrong. */
  outdated: { value: 'text', ...byTime },
} as const satisfies Schema;

/** Whether adding a version needs a `pending` note. A page that was fetched just now is newer than any replacement. */
export function mayAlterImageChanges(before: Version | undefined, version: Version): boolean {
  return isAsset(version) ? before !== undefined : version.time < Date.now() * 1000 - MINUTE;
}
