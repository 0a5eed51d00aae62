// A fast path for regular markup. It reads UTF-8, builds no tree, and makes strings only of the attributes that its listener
// looks at. It either gives the standard tree's answer or gives up, and a differential test holds it to that.
import { decodeHTML, decodeHTMLAttribute } from 'entities';
import { limits } from '../limits.ts';
import {
  GLOBAL_ATTRIBUTES,
  type Listener,
  NO_ATTRIBUTES,
  NO_GLOBAL_ATTRIBUTES,
  type Parse,
  READ_ATTRIBUTES,
} from './elements.ts';
import { NameTable } from './name-table.ts';
import { giveUp, IrregularMarkup, OpenElements } from './open-elements.ts';
import { PageReader } from './page-reader.ts';
import { Roots } from './roots.ts';
import { KNOWN_TAGS, type Tag, tagNamed } from './tags.ts';

const [LESS, GREATER, SLASH, EQUALS, BANG, QUESTION] = [0x3c, 0x3e, 0x2f, 0x3d, 0x21, 0x3f];
const [QUOTE, APOSTROPHE, AMPERSAND, HYPHEN, RETURN] = [0x22, 0x27, 0x26, 0x2d, 0x0d];
const DOCTYPE = /^<!doctype/i;
const STANDARD_DOCTYPE = /^[ \t\n]*<!doctype html>/i;
const DOCTYPE_BYTES = 256;
const NEAR_BYTES = 32;

/** The bytes at which something ends, as a table with a 1 for each. */
function stopsAt(characters: string): Uint8Array {
  const stops = new Uint8Array(256);
  for (const byte of Buffer.from(characters)) stops[byte] = 1;
  return stops;
}

const SPACES = stopsAt(' \t\n\f');
const AFTER_SPACE = SPACES.map((stop) => 1 - stop);
const AFTER_TAG_NAME = stopsAt(' \t\n\f/>');
const AFTER_ATTRIBUTE_NAME = stopsAt(' \t\n\f/>=');
const AFTER_BARE_VALUE = stopsAt(' \t\n\f>');

/** The first of `stops` at or after `from`, or the end of the page. */
function skip(html: Uint8Array, from: number, stops: Uint8Array): number {
  const { length } = html;
  let at = from;
  while (at < length && stops[html[at] as number] === 0) at++;
  return at;
}

/** The first of a byte at or after `from`, or the end of the page. Node's search is quicker, but takes a while to start. */
function find(html: Buffer, from: number, byte: number): number {
  const near = Math.min(html.length, from + NEAR_BYTES);
  for (let at = from; at < near; at++) if (html[at] === byte) return at;
  const at = html.indexOf(byte, near);
  return at < 0 ? html.length : at;
}

/** Gives 0 past the end. The page itself has none. */
const byteAt = (html: Uint8Array, at: number): number => (at < html.length ? (html[at] as number) : 0);

const isLetter = (byte: number): boolean => (byte | 32) >= 97 && (byte | 32) <= 122;

const TAGS = new NameTable(KNOWN_TAGS);

/** The attributes to read on an element that has some of its own, and on any other. */
export interface Wanted {
  readonly own: NameTable<string>;
  readonly global: NameTable<string>;
}

/** Those that `PageReader` looks at, and some more. */
export function wanting({ own = [], global = [] }: Partial<Record<keyof Wanted, readonly string[]>>): Wanted {
  const table = (names: readonly string[]) => new NameTable(new Map([...names, ...global].map((name) => [name, name])));
  return { own: table([...READ_ATTRIBUTES, ...own]), global: table(GLOBAL_ATTRIBUTES) };
}

const TO_READ = wanting({});

/** Each method takes where something starts, and returns where it ends. One that is never closed ends with the page. */
class Scanner {
  readonly #html: Buffer;
  readonly #open: OpenElements;
  readonly #listener: Listener;
  readonly #wanted: Wanted;
  /** The page's own tags, such as those of custom elements. */
  readonly #otherTags = new Map<string, Tag>();
  /** The first `&` at or after the last text that was read, or the page's length. */
  #ampersand = -1;

  constructor(html: Buffer, listener: Listener, wanted: Wanted, roots: Roots) {
    this.#html = html;
    this.#listener = listener;
    this.#wanted = wanted;
    const isStandardsMode = STANDARD_DOCTYPE.test(html.toString('latin1', 0, DOCTYPE_BYTES));
    this.#open = new OpenElements(listener, isStandardsMode, html.length, roots);
  }

  run(): void {
    const html = this.#html;
    for (let at = 0; at < html.length; ) at = this.#next(at);
    this.#open.end();
  }

  /** Some text, if there is any, and the tag or comment after it. */
  #next(start: number): number {
    const html = this.#html;
    let at = start;
    let next = 0;
    for (; ; at++) {
      at = find(html, at, LESS);
      next = byteAt(html, at + 1);
      if (next === SLASH || isLetter(next) || next === BANG || next === QUESTION || at === html.length) break;
    }
    if (at > start) this.#text(start, at);
    if (at === html.length) return at;
    if (next === SLASH) return this.#endTag(at + 2);
    return isLetter(next) ? this.#startTag(at + 1) : this.#comment(at);
  }

  #text(start: number, end: number): void {
    const html = this.#html;
    if (this.#ampersand < start) this.#ampersand = find(html, start, AMPERSAND);
    const decoded = this.#ampersand < end ? Buffer.from(decodeHTML(html.toString('utf8', start, end))) : undefined;
    this.#open.text(decoded ?? html, decoded ? 0 : start, decoded?.length ?? end);
  }

  #isCommentAt(start: number): boolean {
    const html = this.#html;
    return byteAt(html, start + 1) === BANG && byteAt(html, start + 2) === HYPHEN && byteAt(html, start + 3) === HYPHEN;
  }

  /** Declarations and instructions are passed over like comments. In SVG, one may be a CDATA section. */
  #comment(start: number): number {
    const html = this.#html;
    const isComment = this.#isCommentAt(start);
    if (!isComment && this.#open.isInSvg) giveUp();
    if (isComment || !DOCTYPE.test(html.toString('latin1', start, start + 9))) this.#listener.comment?.();
    let end = find(html, start + 2, GREATER);
    for (; isComment && end < html.length; end = find(html, end + 1, GREATER)) {
      if (html[end - 1] === HYPHEN && html[end - 2] === HYPHEN) break;
      // A rare end of a comment.
      if (html[end - 1] === BANG && html[end - 2] === HYPHEN) giveUp();
    }
    return end + 1;
  }

  #tag(start: number, end: number): Tag {
    return TAGS.get(this.#html, start, end) ?? this.#otherTag(this.#html.toString('utf8', start, end));
  }

  #otherTag(name: string): Tag {
    const tag = this.#otherTags.get(name) ?? tagNamed(name);
    if (this.#otherTags.size < limits.tagsCached) this.#otherTags.set(name, tag);
    return tag;
  }

  #endTag(start: number): number {
    const html = this.#html;
    const nameEnd = skip(html, start, AFTER_TAG_NAME);
    const end = skip(html, nameEnd, AFTER_SPACE);
    if (!isLetter(byteAt(html, start)) || byteAt(html, end) !== GREATER) giveUp();
    this.#open.endTag(this.#tag(start, nameEnd));
    return end + 1;
  }

  #startTag(start: number): number {
    const html = this.#html;
    let at = skip(html, start, AFTER_TAG_NAME);
    const tag = this.#tag(start, at);
    const { hasReadAttributes } = tag.element;
    const wanted = hasReadAttributes ? this.#wanted.own : this.#wanted.global;
    let attributes: Record<string, string | undefined> | undefined;
    let isSelfClosing = false;
    for (let count = 0; byteAt(html, at) !== GREATER; ) {
      if (at >= html.length) return at;
      isSelfClosing = html[at] === SLASH;
      if (AFTER_TAG_NAME[html[at++] as number] === 1) continue;
      if (++count > limits.attributesPerTag) giveUp();
      const nameEnd = skip(html, at, AFTER_ATTRIBUTE_NAME);
      const name = wanted.get(html, at - 1, nameEnd);
      at = skip(html, nameEnd, AFTER_SPACE);
      let valueStart = at;
      let valueEnd = at;
      if (byteAt(html, at) === EQUALS) {
        at = skip(html, at + 1, AFTER_SPACE);
        const quote = byteAt(html, at);
        const quotes = quote === QUOTE || quote === APOSTROPHE ? 1 : 0;
        valueStart = at + quotes;
        valueEnd = quotes ? find(html, valueStart, quote) : skip(html, at, AFTER_BARE_VALUE);
        at = valueEnd + quotes;
      }
      if (name === undefined) continue;
      attributes ??= hasReadAttributes ? { ...NO_ATTRIBUTES } : { ...NO_GLOBAL_ATTRIBUTES };
      attributes[name] ??= this.#value(valueStart, valueEnd);
    }
    const { isInSvg } = this.#open;
    if (attributes?.['xlink:href'] !== undefined && (isInSvg || tag.name === 'svg')) adjustXlink(attributes);
    this.#open.startTag(tag, attributes ?? NO_ATTRIBUTES, isSelfClosing, at + 2 - start);
    return tag.isRawText && !isInSvg ? this.#rawText(tag, at + 1) : at + 1;
  }

  #value(start: number, end: number): string {
    const value = this.#html.toString('utf8', start, end);
    return value.includes('&') ? decodeHTMLAttribute(value) : value;
  }

  /** Whether the name of a tag starts here, and ends as a name does. */
  #namesAt(start: number, tag: Tag): boolean {
    const end = start + tag.name.length;
    return AFTER_TAG_NAME[byteAt(this.#html, end)] === 1 && TAGS.get(this.#html, start, end) === tag;
  }

  #rawText(tag: Tag, start: number): number {
    const html = this.#html;
    // In a script, a `<script>` within a comment takes the next end tag for itself.
    let [commentEnd, isNested] = [-1, false];
    let end = find(html, start, LESS);
    for (; end < html.length; end = find(html, end + 1, LESS)) {
      const next = byteAt(html, end + 1);
      if (next === SLASH && this.#namesAt(end + 2, tag)) {
        if (!isNested || end > commentEnd) break;
        isNested = false;
      } else if (end < commentEnd) isNested ||= this.#namesAt(end + 1, tag);
      else if (tag.name === 'script' && this.#isCommentAt(end)) {
        const close = html.indexOf('-->', end + 2);
        [commentEnd, isNested] = [close < 0 ? html.length : close, false];
      }
    }
    if (end === start) return end;
    if (tag.name === 'title' || tag.name === 'textarea') this.#text(start, end);
    else this.#open.text(html, start, end);
    return end;
  }
}

/** In the tree, an SVG element's `xlink:href` is its `href`. */
function adjustXlink(attributes: Record<string, string | undefined>): void {
  attributes.href ??= attributes['xlink:href'];
  if (attributes.href !== attributes['xlink:href']) giveUp();
  attributes['xlink:href'] = undefined;
}

/** Returns whether the listener was given all of the attributes that `roots` has by the end. */
function scan(html: Buffer, listener: Listener, wanted: Wanted, roots: Roots): boolean {
  if (html.includes(0)) giveUp();
  const lineFed = html.includes(RETURN) ? Buffer.from(html.toString('latin1').replace(/\r\n?/g, '\n'), 'latin1') : html;
  roots.isOutdated = false;
  new Scanner(lineFed, listener, wanted, roots).run();
  return !roots.isOutdated;
}

/** For markup that a page holds as text. If that is irregular, the scan of the whole page is given up. */
export const scanNested: Parse = (html, listener) => {
  if (!scan(Buffer.from(html), listener, TO_READ, new Roots())) giveUp();
};

/**
 * A listener that has been given what the tree of a page in valid UTF-8 would, or undefined if its markup is irregular.
 * A page with a late `<html>` or `<body>` is read again, by a new listener, once their attributes are known.
 */
export function scanHtml<L extends Listener>(html: Buffer, newListener: () => L, wanted: Wanted): L | undefined {
  const roots = new Roots();
  try {
    let listener = newListener();
    while (!scan(html, listener, wanted, roots)) listener = newListener();
    return listener;
  } catch (error) {
    if (!(error instanceof IrregularMarkup)) throw error;
    return undefined;
  }
}

export const scanPage = (html: Buffer): PageReader | undefined =>
  scanHtml(html, () => new PageReader(scanNested), TO_READ);
