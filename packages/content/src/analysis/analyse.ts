import { createHash } from 'node:crypto';
import { archiveDigest } from '../digests.ts';
import { readFeed } from '../feed/read-feed.ts';
import { readHtml } from '../html/read-html.ts';
import { charsetOf, toUtf8 } from '../http/charsets.ts';
import { type ContentKind, kindOf } from '../http/content-kind.ts';
import { withoutMetadata } from '../image/picture.ts';
import { mayBeJson, readJson } from '../json/read-json.ts';
import { limits } from '../limits.ts';
import { LinkCollector, tidy } from '../links/link-collector.ts';
import { NO_OUTLINKS, type Outlinks } from '../links/outlinks.ts';
import { cssReferences } from '../links/references.ts';
import { urlCleaner } from '../links/urls.ts';
import { readPdf } from '../pdf/pdf.ts';
import { type Analysis, type Noticed, type Reading, readPlainText, type Source } from '../reading.ts';
import type { Rules } from '../rules.ts';

function readStylesheet(url: string, css: string, charset: string, rules: Rules): Reading {
  const raw = Array.from(cssReferences(css), ({ url: href }) => ({ href, role: 'asset' as const }));
  return {
    lines: [],
    outlinks: { links: [], resources: new LinkCollector(url, undefined, charset, urlCleaner(rules)).resources(raw) },
    noticed: [css],
  };
}

/** A PDF without text, such as a scan, is compared by its bytes. */
async function readPdfText(body: Buffer, rules: Rules): Promise<Reading> {
  const { text = '', title = '', cut = false } = (await readPdf(body)) ?? {};
  const reading = readPlainText(text.toWellFormed(), rules);
  const named = tidy(title.toWellFormed(), limits.titleChars) || undefined;
  return { ...reading, title: named, noticed: reading.lines.length === 0 || cut ? [body] : reading.noticed };
}

/** Any but a Word document is compared by its bytes. */
async function readOtherDocument(body: Buffer, rules: Rules): Promise<Reading> {
  const isZip = body.toString('latin1', 0, 2) === 'PK';
  const reading = isZip ? await (await import('../docx/read-docx.ts')).readDocx(body, rules) : undefined;
  return reading ?? { lines: [], outlinks: NO_OUTLINKS, noticed: [body] };
}

/** What a decoder gives for bytes that it cannot read, in text and in a URL. */
const UNREADABLE = ['\ufffd', '%EF%BF%BD', '%26%2365533%3B'];

const made = (part: Noticed): string | Buffer => (typeof part === 'function' ? part() : part);

const isUnreadable = (part: string | Buffer): boolean => UNREADABLE.some((mark) => part.includes(mark));

async function read(kind: ContentKind, { url, type, body, role }: Source, rules: Rules): Promise<Reading> {
  if (kind === 'pdf') return readPdfText(body, rules);
  if (kind === 'asset') return { lines: [], outlinks: NO_OUTLINKS, noticed: withoutMetadata(body) };
  if (kind === 'document') return readOtherDocument(body, rules);
  const readAs = async (utf8: Buffer, charset: string): Promise<Reading> => {
    if (kind === 'html') {
      // Many servers call whatever a script prints HTML.
      const json = mayBeJson(utf8, type) ? readJson(utf8.toString(), type, rules) : undefined;
      return json ?? readHtml(url, utf8, charset, rules, role);
    }
    const text = utf8.toString();
    if (kind === 'stylesheet') return readStylesheet(url, text, charset, rules);
    return readJson(text, type, rules) ?? (await readFeed(url, text, rules)) ?? readPlainText(text, rules);
  };
  const charset = charsetOf(body, type);
  const utf8 = toUtf8(body, charset);
  const reading = await readAs(utf8, charset);
  if (!utf8.includes('\ufffd') || !reading.noticed.map(made).some(isUnreadable)) return reading;
  // All bytes that fail to decode look alike, so the parts that count are also compared byte for byte.
  const { noticed } = await readAs(Buffer.from(body.toString('latin1')), 'UTF-8');
  return { ...reading, noticed: [...reading.noticed, ...noticed] };
}

async function examine(
  source: Source,
  rules: Rules,
): Promise<{ kind: ContentKind; reading: Reading; fingerprint: () => string }> {
  const served = kindOf(source.type, source.body);
  const kind = source.role === 'loaded' && served !== 'stylesheet' ? 'asset' : served;
  const isBinary = kind === 'pdf' || kind === 'document';
  const isWhole = isBinary || source.body.length <= limits.analysedBytes;
  const body = isWhole ? source.body : source.body.subarray(0, limits.analysedBytes);
  const reading = await read(kind, isWhole ? source : { ...source, body }, rules);
  const fingerprint = (): string => {
    const hash = createHash('sha1');
    for (const part of [...reading.noticed, source.body.subarray(body.length)]) hash.update(made(part)).update('\0');
    return hash.digest('base64url');
  };
  return { kind, reading, fingerprint };
}

/** What a body says and where it leads. Any bytes give an answer. */
export async function analyse(source: Source, rules: Rules = {}): Promise<Analysis> {
  const { kind, reading, fingerprint } = await examine(source, rules);
  const { noticed, text, watchedOutlinks, ...rest } = reading;
  let built: Outlinks | undefined;
  let digest: string | undefined;
  return {
    kind,
    ...rest,
    get watchedOutlinks() {
      built ??= watchedOutlinks?.();
      return built;
    },
    get fingerprint() {
      digest ??= fingerprint();
      return digest;
    },
  };
}

/** What recording needs of an analysis. */
export interface BodySummary extends Omit<Analysis, 'lines' | 'wholeLines' | 'watchedOutlinks' | 'watched' | 'ids'> {
  readonly sha1: string;
  /** The lines as UTF-8. A string cut from a page would keep the whole page alive. */
  readonly text: Uint8Array;
  readonly wholeText?: string;
}

export async function summariseBody(source: Source, rules: Rules): Promise<BodySummary> {
  const { kind, reading, fingerprint } = await examine(source, rules);
  const { title, language, metadata, outlinks, fields, unmatched, text = new Uint8Array(), wholeLines } = reading;
  const sha1 = archiveDigest(source.body);
  return {
    kind,
    title,
    language,
    metadata,
    outlinks,
    fields,
    unmatched,
    fingerprint: fingerprint(),
    sha1,
    text,
    wholeText: wholeLines?.join('\n'),
  };
}
