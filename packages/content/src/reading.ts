import { comparableText } from './diff/spacing.ts';
import type { ContentKind } from './http/content-kind.ts';
import { textRemover } from './ignored-text.ts';
import { tidy } from './links/link-collector.ts';
import { NO_OUTLINKS, type Outlinks } from './links/outlinks.ts';
import type { Metadata } from './metadata.ts';
import type { Rules } from './rules.ts';

export interface Source {
  readonly url: string;
  /** The `Content-Type` as served. */
  readonly type: string;
  readonly body: Buffer;
  /** Set if the body is a page as a browser drew it, or is something that such a page loaded. */
  readonly role?: 'drawn' | 'loaded';
}

export interface Analysis {
  readonly kind: ContentKind;
  readonly title?: string;
  readonly language?: string;
  /** What an HTML page tells search engines, if anything. */
  readonly metadata?: Metadata;
  /** What a `#fragment` can name in an HTML page. */
  readonly ids?: readonly string[];
  /** The visible text, a line for each block, without what the rules leave out. */
  readonly lines: readonly string[];
  /** Under `only`, all of the visible text. */
  readonly wholeLines?: readonly string[];
  readonly outlinks: Outlinks;
  /** Under `ignore` or `only`, the links and resources of the parts that count. They are built when first read. */
  readonly watchedOutlinks?: Outlinks;
  /** The targets of the links and the images whose changes count, sorted and without tokens, and the metadata that counts. Only HTML has them. */
  readonly watched?: {
    readonly links: readonly string[];
    readonly images: readonly string[];
    readonly metadata?: Metadata;
  };
  /** The text of each of the rules' fields that the body has. */
  readonly fields?: Readonly<Record<string, string>>;
  /** The rules' selectors that are meant for this kind of body, and match nothing in it. */
  readonly unmatched?: readonly string[];
  /** Equal for two bodies that a reader could not tell apart, other than by how their text is spaced and wrapped. */
  readonly fingerprint: string;
}

/** A part of a body that a reader would notice. One that takes time to make is a function, since few callers need it. */
export type Noticed = string | Buffer | (() => string | Buffer);

/** What was read, with the parts of it that a reader would notice. */
export interface Reading extends Omit<Analysis, 'kind' | 'fingerprint' | 'watchedOutlinks'> {
  readonly watchedOutlinks?: () => Outlinks;
  readonly noticed: readonly Noticed[];
  /** The lines as UTF-8, if there are any. */
  readonly text?: Buffer;
}

/** Tidied lines of any kind of body, without the text that the rules ignore. */
export function readLines(
  written: readonly string[],
  rules: Rules,
): Required<Pick<Reading, 'lines' | 'text' | 'noticed'>> {
  const lines = rules.ignoreText?.length ? written.map(textRemover(rules)).filter(Boolean) : written;
  return { lines, text: Buffer.from(lines.join('\n')), noticed: [() => comparableText(lines.join(' '))] };
}

/** What a reader would notice of a title. The title itself is kept as it was written. */
export function readTitle(title: string | undefined, rules: Rules): string {
  return comparableText(textRemover(rules)(title ?? ''));
}

export function readPlainText(plain: string, rules: Rules): Reading {
  const lines = plain
    .split(/[\r\n]+/)
    .map((line) => tidy(line))
    .filter(Boolean);
  return { ...readLines(lines, rules), outlinks: NO_OUTLINKS };
}
