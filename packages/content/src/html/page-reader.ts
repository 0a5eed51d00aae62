import { hasDirective } from '../http/robots-tags.ts';
import { limits } from '../limits.ts';
import { type RawLink, type RawResource, tidy } from '../links/link-collector.ts';
import { cssReferences, refreshReference, srcsetReferences } from '../links/references.ts';
import {
  type Attributes,
  type Element,
  HIDDEN_BY_STYLE,
  type Listener,
  NO_ATTRIBUTES,
  type Parse,
} from './elements.ts';
import { type LineObserver, LineWriter } from './line-writer.ts';
import { MetadataReader } from './read-metadata.ts';
import { ASSET_REL, shownValue, waitingFor } from './resources.ts';

const LINE_FEED = 0x0a;
/** White space is collapsed later, so there is room for a good deal of it. */
const LINK_TEXT_CHARS = 20 * limits.anchorTextChars;
const HIDDEN_STYLE = /(?:^|;)\s*display\s*:\s*none/i;
const LABELLED_INPUT = /^(?:submit|reset|button)$/i;

/** A whole page is hidden only until its script has run, and a folded section until the reader opens it. */
function isHidden({ name }: Element, attributes: Attributes): boolean {
  const { hidden, style, open, type } = attributes;
  if (name === 'html' || name === 'body') return false;
  if (attributes[HIDDEN_BY_STYLE] !== undefined) return true;
  if (hidden !== undefined) return hidden.toLowerCase() !== 'until-found';
  if ((name === 'dialog' && open === undefined) || (name === 'input' && type?.toLowerCase() === 'hidden')) return true;
  return style !== undefined && HIDDEN_STYLE.test(style);
}

/** Whether the value of a robots meta tag or header asks that links not be followed. */
export function saysNofollow(directives: string): boolean {
  return hasDirective(directives, 'nofollow');
}

export interface ReaderOptions {
  readonly observer?: LineObserver;
  /** The element whose markup this page is. Markup that is nested in the same way again is skipped. */
  readonly within?: 'iframe' | 'noscript';
}

/** Takes a page's elements and text in order, and gathers its lines and references in one pass. */
export class PageReader implements Listener {
  readonly links: RawLink[] = [];
  readonly resources: RawResource[] = [];
  readonly images: string[] = [];
  /** What a `#fragment` can name. */
  readonly ids: string[] = [];
  readonly metadata = new MetadataReader();
  title: string | undefined;
  language: string | undefined;
  base: string | undefined;
  nofollow = false;

  readonly #parse: Parse;
  readonly #within: ReaderOptions['within'];
  readonly #writer: LineWriter;
  /** Whether a control has closed since the last text. */
  #isAfterControl = false;
  #link: RawLink | undefined;
  /** The text of an open `<title>`, `<style>` or `<noscript>`, and its depth. */
  #raw = '';
  #rawAt = 0;
  #depth = 0;
  // Each is the depth of the outermost open element of its sort, or 0.
  #invisibleAt = 0;
  #codeAt = 0;
  #inertAt = 0;
  #preformattedAt = 0;
  #foreignAt = 0;
  #controlAt = 0;

  /** `parse` reads the markup that a page holds as text, in a `<noscript>` or an `srcdoc`. */
  constructor(parse: Parse, { observer, within }: ReaderOptions = {}) {
    this.#parse = parse;
    this.#within = within;
    this.#writer = new LineWriter(observer);
  }

  /** The lines as UTF-8. */
  get written(): Buffer {
    return this.#writer.text;
  }

  /** Each is decoded by itself, so that one character beyond Latin-1 does not double the size of them all. */
  get lines(): string[] {
    const { written } = this;
    const lines: string[] = [];
    for (let start = 0, end = 0; start < written.length; start = end + 1) {
      end = written.indexOf(LINE_FEED, start);
      if (end < 0) end = written.length;
      lines.push(written.toString('utf8', start, end));
    }
    return lines;
  }

  get isInControl(): boolean {
    return this.#controlAt > 0;
  }

  open(element: Element, attributes: Attributes): void {
    this.#depth++;
    if (this.#inertAt === 0 && (!element.isPlain || attributes !== NO_ATTRIBUTES)) this.#open(element, attributes);
  }

  text(bytes: Buffer, start: number, end: number): void {
    if (this.#inertAt) return;
    if (this.#rawAt) this.#raw += bytes.toString('utf8', start, end);
    if (this.#codeAt) return;
    if (this.#link) this.#addLinkText(bytes.toString('utf8', start, end));
    if (this.#invisibleAt) return;
    let from = start;
    for (let at = this.#preformattedAt ? start : end; at < end; at++) {
      if (bytes[at] !== LINE_FEED) continue;
      this.#write(bytes, from, at);
      this.#writer.blockEdge();
      from = at + 1;
    }
    this.#write(bytes, from, end);
  }

  close(element: Element): void {
    const depth = this.#depth--;
    if (!element.isPlain || this.#invisibleAt === depth) this.#close(element, depth);
  }

  end(): void {
    this.#writer.endLine();
  }

  #open(element: Element, attributes: Attributes): void {
    const depth = this.#depth;
    const { style, id } = attributes;
    if (id) this.ids.push(id);
    if (element.isInvisible || isHidden(element, attributes)) this.#invisibleAt ||= depth;
    this.#separate(element, true);
    if (element.isControl && (element.name !== 'a' || attributes.href !== undefined)) this.#controlAt ||= depth;
    if (element.isPreformatted) this.#preformattedAt ||= depth;
    if (style?.includes('(')) this.#css(style);
    if (element.hasReadAttributes) this.#element(element.name, attributes);
    if (element.resources) this.#resources(element, attributes);
  }

  #close(element: Element, depth: number): void {
    if (this.#inertAt && this.#inertAt < depth) return;
    this.#separate(element, false);
    if (this.#inertAt === depth) this.#inertAt = 0;
    if (this.#invisibleAt === depth) this.#invisibleAt = 0;
    if (this.#codeAt === depth) this.#codeAt = 0;
    if (this.#preformattedAt === depth) this.#preformattedAt = 0;
    if (this.#foreignAt === depth) this.#foreignAt = 0;
    if (this.#controlAt === depth) this.#controlAt = 0;
    if (element.name === 'a') this.#link = undefined;
    if (this.#rawAt !== depth) return;
    if (element.name === 'style') this.#css(this.#raw);
    else if (element.name === 'noscript') this.#noscript(this.#raw);
    else this.title = tidy(this.#raw, limits.titleChars);
    [this.#raw, this.#rawAt] = ['', 0];
  }

  #element(name: string, attributes: Attributes): void {
    const { href, rel, alt = '' } = attributes;
    switch (name) {
      case 'a':
        this.#link = href === undefined ? undefined : { href, kind: 'a', rel, text: '' };
        if (this.#link) this.links.push(this.#link);
        if (attributes.name) this.ids.push(attributes.name);
        break;
      case 'area':
        if (href !== undefined) this.links.push({ href, kind: 'area', rel, text: alt });
        break;
      case 'img':
        this.#label(alt);
        if (!this.#invisibleAt)
          this.images.push(
            shownValue('src', attributes) ??
              srcsetReferences(shownValue('srcset', attributes) ?? '').next().value?.url ??
              '',
          );
        break;
      case 'input':
        if (LABELLED_INPUT.test(attributes.type ?? '')) this.#label(attributes.value ?? '');
        else if (attributes.type?.toLowerCase() === 'image') this.#label(alt);
        break;
      case 'link':
        if (href && ASSET_REL.test(rel ?? '')) this.resources.push({ href, role: 'asset' });
        else this.metadata.link(attributes);
        break;
      case 'meta':
        this.metadata.meta(attributes);
        this.#meta(attributes);
        break;
      case 'base':
        this.base ??= href;
        break;
      case 'html':
        this.language ??= tidy(attributes.lang ?? '', 35) || undefined;
        break;
      case 'template':
        this.#inertAt = this.#depth;
        break;
      case 'svg':
      case 'math':
        this.#foreignAt ||= this.#depth;
        break;
      case 'title':
        if (this.#foreignAt) break;
        this.#codeAt ||= this.#depth;
        if (this.title === undefined) this.#rawAt ||= this.#depth;
        break;
      case 'style':
      case 'noscript':
        this.#codeAt ||= this.#depth;
        this.#rawAt ||= this.#depth;
        break;
      case 'script':
      case 'iframe':
      case 'noembed':
      case 'noframes':
        this.#codeAt ||= this.#depth;
    }
  }

  #resources({ name, resources = [], lazy = [] }: Element, attributes: Attributes): void {
    for (const [attribute, role] of resources) {
      const href = attributes[attribute];
      if (href) this.resources.push({ href, role });
    }
    if (attributes.srcset) this.#srcset(attributes.srcset);
    for (const attribute of lazy) {
      const href = waitingFor(attribute, attributes);
      if (href && attribute === 'srcset') this.#srcset(href);
      else if (href) this.resources.push({ href, role: name === 'iframe' ? 'frame' : 'asset' });
    }
    if (name !== 'iframe' || !attributes.srcdoc || this.#within === 'iframe') return;
    const { resources: framed } = this.#nested(attributes.srcdoc, 'iframe');
    for (const resource of framed) if (resource.role === 'asset') this.resources.push(resource);
  }

  /** A browser that runs scripts shows none of this. Replay runs none, and the links are often a crawler's only way in. */
  #noscript(html: string): void {
    if (this.#within || !html.includes('<')) return;
    const { links, resources, nofollow } = this.#nested(html, 'noscript');
    for (const link of links) this.links.push(link);
    for (const resource of resources) this.resources.push(resource);
    this.nofollow ||= nofollow;
  }

  #nested(html: string, within: ReaderOptions['within']): PageReader {
    const reader = new PageReader(this.#parse, { within });
    this.#parse(html, reader);
    return reader;
  }

  #srcset(srcset: string): void {
    for (const { url } of srcsetReferences(srcset)) this.resources.push({ href: url, role: 'asset' });
  }

  #meta({ name = '', content = '', 'http-equiv': equivalent = '' }: Attributes): void {
    if (/^\s*(?:robots|webtable)\s*$/i.test(name) && saysNofollow(content)) this.nofollow = true;
    const refresh = /^\s*refresh\s*$/i.test(equivalent) && refreshReference(content);
    if (refresh) this.resources.push({ href: refresh.url, role: 'refresh' });
  }

  #css(css: string): void {
    for (const { url } of cssReferences(css)) this.resources.push({ href: url, role: 'asset' });
  }

  #addLinkText(text: string): void {
    const link = this.#link;
    if (link) link.text += text.slice(0, LINK_TEXT_CHARS - link.text.length);
  }

  /** Text that an attribute holds. */
  #label(text: string): void {
    this.#addLinkText(text);
    if (this.#invisibleAt || !text) return;
    const bytes = Buffer.from(text);
    this.#write(bytes, 0, bytes.length);
  }

  #write(bytes: Buffer, start: number, end: number): void {
    if (this.#writer.write(bytes, start, end)) this.#isAfterControl = false;
  }

  /** Separates the text before an element's edge from the text after it. What is not shown separates nothing. */
  #separate({ isBlock, isSpaced, isControl, isRow, isCell }: Element, opens: boolean): void {
    if (isBlock || isSpaced || isCell) this.#addLinkText(' ');
    if (this.#invisibleAt) return;
    const writer = this.#writer;
    if (isBlock) writer.blockEdge();
    else if (isRow && opens) writer.openRow();
    else if (isRow) writer.closeRow();
    else if (isCell && opens) writer.openCell();
    else if (isSpaced || (isControl && opens && this.#isAfterControl)) writer.space();
    if (isControl && !opens) this.#isAfterControl = true;
  }
}
