import { createHash } from 'node:crypto';
import { archiveDigest } from '../digests.ts';
import { scanHtml } from '../html/html-scanner.ts';
import { PageReader } from '../html/page-reader.ts';
import { charsetOf, decodeAs } from '../http/charsets.ts';
import { type ContentKind, kindOf } from '../http/content-kind.ts';
import { limits } from '../limits.ts';
import { LinkCollector, tidy } from '../links/link-collector.ts';
import { NO_OUTLINKS, type Outlinks } from '../links/outlinks.ts';
import { cssReferences } from '../links/references.ts';
import { tokenRemover } from '../links/tokens.ts';
import { urlCleaner } from '../links/urls.ts';
import { readPdf } from '../pdf/pdf.ts';
import type { Rules } from '../rules.ts';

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
interface Reading extends Omit<Analysis, 'kind' | 'fingerprint' | 'watchedOutlinks'> {
  readonly watchedOutlinks?: () => Outlinks;
  readonly noticed: readonly (string | Buffer)[];
  /** The lines as UTF-8, if there are any. */
  readonly text?: Buffer;
}

const [SPACE, LINE_FEED] = [0x20, 0x0a];

const utf8Of = (lines: readonly string[]): Buffer => Buffer.from(lines.join('\n'));

/** Tidied lines without any space, since minifying or rewrapping a page adds and removes them between words. */
function unspaced(text: Uint8Array): Buffer {
  const bytes = Buffer.allocUnsafe(text.length);
  let length = 0;
  for (let index = 0; index < text.length; index++) {
    const byte = text[index] as number;
    bytes[length] = byte;
    length += Number(byte !== SPACE) & Number(byte !== LINE_FEED);
  }
  return bytes.subarray(0, length);
}

async function readHtml(url: string, html: string, charset: string, rules: Rules): Promise<Reading> {
  const whole = new PageReader();
  scanHtml(html, whole);
  // Cheerio takes a while to load, and only selectors need it.
  const selected =
    rules.ignore?.length || rules.only?.length
      ? (await import('../html/selection.ts')).readSelected(html, rules)
      : whole;
  const collector = new LinkCollector(url, whole.base, charset, urlCleaner(rules));
  const resources = collector.resources(whole.resources);
  const links = collector.links(whole.links);
  const withoutTokens = tokenRemover(rules);
  const targets = (hrefs: readonly string[], embedded: boolean): string[] =>
    hrefs
      .map((href) => collector.resolve(href))
      .filter((target) => target !== undefined)
      .map((target) => withoutTokens(target, embedded));
  const distinct = (urls: readonly string[]): string[] => [...new Set(urls)].sort();
  const hrefOf = ({ href }: { href: string }): string => href;
  const framed = selected.resources.filter(({ role }) => role !== 'asset');
  const watched = {
    links: distinct([...targets(selected.links.map(hrefOf), false), ...targets(framed.map(hrefOf), true)]),
    images: distinct(targets(selected.images, true)),
  };
  const text = utf8Of(selected.lines);
  return {
    text,
    title: whole.title || undefined,
    language: whole.language,
    lines: selected.lines,
    wholeLines: rules.only?.length ? whole.lines : undefined,
    outlinks: { links, resources, nofollow: whole.nofollow || undefined },
    watchedOutlinks:
      selected === whole
        ? undefined
        : () => ({ links: collector.links(selected.links), resources: collector.resources(selected.resources) }),
    watched,
    noticed: [
      unspaced(Buffer.from(selected.title ?? '')),
      unspaced(text),
      watched.links.join(' '),
      watched.images.join(' '),
    ],
  };
}

function readPlainText(plain: string): Reading {
  const lines = plain
    .split(/[\r\n]+/)
    .map((line) => tidy(line))
    .filter(Boolean);
  const text = utf8Of(lines);
  return { lines, text, outlinks: NO_OUTLINKS, noticed: [unspaced(text)] };
}

function readStylesheet(url: string, css: string, charset: string, rules: Rules): Reading {
  const raw = Array.from(cssReferences(css), ({ url: href }) => ({ href, role: 'asset' as const }));
  return {
    lines: [],
    outlinks: { links: [], resources: new LinkCollector(url, undefined, charset, urlCleaner(rules)).resources(raw) },
    noticed: [css],
  };
}

/** A PDF without text, such as a scan, is compared by its bytes. */
async function readDocument(body: Buffer): Promise<Reading> {
  const { text = '', title = '', cut = false } = (await readPdf(body)) ?? {};
  const reading = readPlainText(text.toWellFormed());
  const named = tidy(title.toWellFormed(), limits.titleChars) || undefined;
  return { ...reading, title: named, noticed: reading.lines.length === 0 || cut ? [body] : reading.noticed };
}

/** What a decoder gives for bytes that it cannot read, in text and in a URL. */
const UNREADABLE = ['\ufffd', '%EF%BF%BD', '%26%2365533%3B'];

async function read(kind: ContentKind, { url, type, body }: Source, rules: Rules): Promise<Reading> {
  if (kind === 'pdf') return readDocument(body);
  if (kind === 'asset' || kind === 'document') return { lines: [], outlinks: NO_OUTLINKS, noticed: [body] };
  const readAs = (text: string, charset: string): Reading | Promise<Reading> => {
    if (kind === 'html') return readHtml(url, text, charset, rules);
    return kind === 'stylesheet' ? readStylesheet(url, text, charset, rules) : readPlainText(text);
  };
  const charset = charsetOf(body, type);
  const text = decodeAs(body, charset);
  const reading = await readAs(text, charset);
  if (!text.includes('\ufffd') || !reading.noticed.some((part) => UNREADABLE.some((mark) => part.includes(mark))))
    return reading;
  // All bytes that fail to decode look alike, so the parts that count are also compared byte for byte.
  const { noticed } = await readAs(body.toString('latin1'), 'UTF-8');
  return { ...reading, noticed: [...reading.noticed, ...noticed] };
}

async function examine(
  source: Source,
  rules: Rules,
): Promise<Pick<Analysis, 'kind' | 'fingerprint'> & { reading: Reading }> {
  const { url, type } = source;
  const kind = kindOf(type, source.body);
  const body = kind === 'pdf' ? source.body : source.body.subarray(0, limits.analysedBytes);
  const reading = await read(kind, { url, type, body }, rules);
  const hash = createHash('sha1');
  for (const part of [...reading.noticed, source.body.subarray(body.length)]) hash.update(part).update('\0');
  return { kind, reading, fingerprint: hash.digest('base64url') };
}

/** What a body says and where it leads. Any bytes give an answer. */
export async function analyse(source: Source, rules: Rules = {}): Promise<Analysis> {
  const { kind, reading, fingerprint } = await examine(source, rules);
  const { noticed, text, watchedOutlinks, ...rest } = reading;
  let built: Outlinks | undefined;
  return {
    kind,
    ...rest,
    get watchedOutlinks() {
      built ??= watchedOutlinks?.();
      return built;
    },
    fingerprint,
  };
}

/** What recording needs of an analysis. */
export interface BodySummary extends Omit<Analysis, 'lines' | 'wholeLines' | 'watchedOutlinks' | 'watched'> {
  readonly sha1: string;
  /** The lines as UTF-8. A string cut from a page would keep the whole page alive. */
  readonly text: Uint8Array;
  readonly wholeText?: string;
}

export async function summariseBody(source: Source, rules: Rules): Promise<BodySummary> {
  const { kind, reading, fingerprint } = await examine(source, rules);
  const { title, language, outlinks, text = new Uint8Array(), wholeLines } = reading;
  const sha1 = archiveDigest(source.body);
  return { kind, title, language, outlinks, fingerprint, sha1, text, wholeText: wholeLines?.join('\n') };
}
