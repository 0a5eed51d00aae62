import type { ContentKind } from './http/content-kind.ts';
import { tidy } from './links/link-collector.ts';
import { NO_OUTLINKS, type Outlinks } from './links/outlinks.ts';
import type { Rules } from './rules.ts';

export interface Source {
  readonly url: string;
  /** The `Content-Type` as served. */
  readonly type: string;
  readonly body: Buffer;
}

export interface Analysis {
  readonly kind: ContentKind;
  readonly title?: string;
  readonly language?: string;
  /** The visible text, a line for each block, without what the rules leave out. */
  readonly lines: readonly string[];
  /** Under `only`, all of the visible text. */
  readonly wholeLines?: readonly string[];
  readonly outlinks: Outlinks;
  /** Under `ignore` or `only`, the links and resources of the parts that count. They are built when first read. */
  readonly watchedOutlinks?: Outlinks;
  /** The targets of the links and the images whose changes count, sorted and without tokens. Only HTML has them. */
  readonly watched?: { readonly links: readonly string[]; readonly images: readonly string[] };
  /** The text of each of the rules' fields that the body has. */
  readonly fields?: Readonly<Record<string, string>>;
  /** The rules' selectors that are meant for this kind of body, and match nothing in it. */
  readonly unmatched?: readonly string[];
  /** Equal for two bodies that a reader could not tell apart, other than by their white space. */
  readonly fingerprint: string;
}

/** What was read, with the parts of it that a reader would notice. */
export interface Reading extends Omit<Analysis, 'kind' | 'fingerprint' | 'watchedOutlinks'> {
  readonly watchedOutlinks?: () => Outlinks;
  readonly noticed: readonly (string | Buffer)[];
  /** The lines as UTF-8, if there are any. */
  readonly text?: Buffer;
}

const [SPACE, LINE_FEED] = [0x20, 0x0a];

export const utf8Of = (lines: readonly string[]): Buffer => Buffer.from(lines.join('\n'));

/** Tidied lines without any space, since minifying or rewrapping a page adds and removes them between words. */
export function unspaced(text: Uint8Array): Buffer {
  const bytes = Buffer.allocUnsafe(text.length);
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const byte = text[index] as number;
    bytes[length] = byte;
    length += Number(byte !== SPACE) & Number(byte !== LINE_FEED);
  }
  return bytes.subarray(0, length);
}

export function readPlainText(plain: string, _rules: Rules): Reading {
  const lines = plain
    .split(/[\r\n]+/)
    .map((line) => tidy(line))
    .filter(Boolean);
  const text = utf8Of(lines);
  return { lines, text, outlinks: NO_OUTLINKS, noticed: [unspaced(text)] };
}
