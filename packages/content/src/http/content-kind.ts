import { PROLOG_CHARS, startsLikeFeed } from '../xml/root.ts';

/**
 * How a body is read. JSON and feeds are `text`, and a Word file is a `document`.
 * An `asset` or a `stylesheet` is part of other pages, and never a change by itself.
 */
export type ContentKind = 'html' | 'text' | 'pdf' | 'document' | 'stylesheet' | 'asset';

const HTML_START =
  /^(?:\xef\xbb\xbf)?\s*(?:<\?xml[^>]*>\s*)?<(?:!doctype html|!--|(?:html|head|body|script|iframe|h1|div|font|table|a|style|title|meta|b|br|p)[\s>])/i;
const HTML_TOP = /^\s*<(?:!doctype )?html/i;
const MEDIA_START = /^(?:\x89PNG|GIF8[79]a|\xff\xd8\xff|RIFF.{4}WEBP|wOF[F2]|OTTO\0|\0\x01\0\0\0|\0\0\x01\0[^\0]\0)/s;
const BINARY_START = /^(?:PK\x03\x04|\x1f\x8b\x08)/;
const UNTYPED = ['', 'unknown/unknown', 'application/unknown', '*/*'];

/** The media type without its parameters, in lower case. */
export function essence(contentType: string): string {
  return (contentType.split(';', 1)[0] as string).trim().toLowerCase();
}

/** Goes by the declared type as a browser does, unless the first bytes prove it wrong or there is none. */
export function kindOf(contentType: string, body: Buffer): ContentKind {
  const type = essence(contentType);
  const start = body.toString('latin1', 0, 512);
  if (start.startsWith('%PDF-')) return 'pdf';
  if (MEDIA_START.test(start) || /^(?:image|font|audio|video)\/|font|script|wasm|manifest\+json/.test(type))
    return 'asset';
  if (BINARY_START.test(start)) return 'document';
  if (!HTML_TOP.test(start) && startsLikeFeed(body.toString('latin1', 0, PROLOG_CHARS))) return 'text';
  if (type === 'text/html' || type === 'application/xhtml+xml') return 'html';
  if (type === 'text/css') return 'stylesheet';
  if (UNTYPED.includes(type) || !type.includes('/'))
    return HTML_START.test(start) ? 'html' : start.includes('\0') ? 'document' : 'text';
  return /^text\/|[/+](?:json|xml)$/.test(type) ? 'text' : 'document';
}

/** Whether the body is text that can be shown as source. */
export function hasSource(kind: ContentKind, contentType: string): boolean {
  return (
    kind === 'html' ||
    kind === 'text' ||
    kind === 'stylesheet' ||
    (kind === 'asset' && /script|json|xml/.test(essence(contentType)))
  );
}
