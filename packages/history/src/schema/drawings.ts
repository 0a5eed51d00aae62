// What a browser made of pages. It cannot be made again, so like bodies and visits it is part of the record.
import { json, type Schema } from '@webtable/engine';
import { webtableSchema } from '@webtable/engine/web';

export interface StoredScreenshot {
  /** `sha256:` and the PNG's hash in hex. */
  readonly digest: string;
  readonly size: number;
}

export interface Screenshot extends StoredScreenshot {
  /** The time of the visit that it belongs to. */
  readonly time: number;
}

/** A row for each page that has been drawn, under its key in the webtable. Each family has one column, `''`. */
export const DRAWINGS = {
  /** The drawn page as UTF-8, with a cell each time that it differs. */
  html: webtableSchema.contents,
  /** A cell for each screenshot, so that they can be found without reading any picture. */
  screenshot: { value: json<StoredScreenshot>() },
  png: { value: 'bytes', compression: 'none' },
} as const satisfies Schema;
