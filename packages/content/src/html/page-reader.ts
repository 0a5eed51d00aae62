import { limits } from '../limits.ts';
import { type RawLink, type RawResource, tidy } from '../links/link-collector.ts';
import { cssReferences, refreshReference, srcsetReferences } from '../links/references.ts';
import type { Element } from './elements.ts';
import { scanHtml } from './html-scanner.ts';
import type { Attributes, Listener } from './open-elements.ts';
import { ASSET_REL, shownValue, waitingFor } from './resources.ts';

const HIDDEN_STYLE = /(?:^|;)\s*display\s*:\s*none/i;

/** A whole page is hidden only until its script has run, and a folded section until the reader opens it. */
const isRevealed = ({ name }: Element, { hidden }: Attributes): boolean =>
  name === 'html' || name === 'body' || hidden?.toLowerCase() === 'until-found';

/** Whether the value of a robots meta tag or header asks that links not be followed. */
export function saysNofollow(directives: string): boolean {
  return directives.split(',').some((part) => /(?:^|\s)nofollow(?:\s|$)|^none$/i.test(part.trim()));
}

/** Takes a parser's events, and gathers a page's text and references in one pass, with no tree. */
export class PageReader implements Listener {
  readonly lines: string[] = [];
  readonly links: RawLink[] = [];
  readonly resources: RawResource[] = [];
  readonly images: string[] = [];
  title: string | undefined;
  language: string | undefined;
  base: string | undefined;
  nofollow = false;

  /** Set for the page in an `srcdoc`. Any `srcdoc` within that is skipped, as it is in replay. */
  #isFramed = false;
  #line = '';
  #link: RawLink | undefined;
  /** The text of an open `<title>` or `<style>`. */
  #raw: string | undefined;
  #depth = 0;
  // Each is the depth of the outermost open element of its sort, or 0.
  #invisibleAt = 0;
  #codeAt = 0;
  #inertAt = 0;
  #preformattedAt = 0;
  #foreignAt = 0;

  open(element: Element, attributes: Attributes): void {
    const depth = ++this.#depth;
    if (this.#inertAt) return;
    this.#separate(element);
    const { style } = attributes;
    const hidden = attributes.hidden !== undefined || (style && HIDDEN_STYLE.test(style));
    if (element.isInvisible || (hidden && !isRevealed(element, attributes))) this.#invisibleAt ||= depth;
    if (element.isPreformatted) this.#preformattedAt ||= depth;
    if (style?.includes('(')) this.#css(style);
    if (element.hasReadAttributes) this.#element(element.name, attributes);
    if (element.resources) this.#resources(element, attributes);
  }

  text(text: string): void {
    if (this.#inertAt) return;
    if (this.#raw !== undefined) this.#raw += text;
    if (this.#codeAt) return;
    this.#addLinkText(text);
    if (this.#invisibleAt) return;
    let start = 0;
    for (let end = this.#preformattedAt ? text.indexOf('\n') : -1; end >= 0; end = text.indexOf('\n', start)) {
      this.#line += text.slice(start, end);
      this.#endLine();
      start = end + 1;
    }
    // The line break between two blocks is the most common text of all.
    if (this.#line || text !== '\n') this.#line += start === 0 ? text : text.slice(start);
  }

  close(element: Element): void {
    const depth = this.#depth--;
    if (this.#inertAt && this.#inertAt < depth) return;
    if (this.#inertAt === depth) this.#inertAt = 0;
    if (this.#invisibleAt === depth) this.#invisibleAt = 0;
    if (this.#codeAt === depth) this.#codeAt = 0;
    if (this.#preformattedAt === depth) this.#preformattedAt = 0;
    if (this.#foreignAt === depth) this.#foreignAt = 0;
    this.#separate(element);
    if (element.name === 'a') this.#link = undefined;
    else if (this.#raw !== undefined) {
      if (element.name === 'style') this.#css(this.#raw);
      else this.title = tidy(this.#raw, limits.titleChars);
      this.#raw = undefined;
    }
  }

  end(): void {
    this.#endLine();
  }

  #element(name: string, attributes: Attributes): void {
    const { href, rel, alt = '' } = attributes;
    switch (name) {
      case 'a':
        this.#link = href === undefined ? undefined : { href, kind: 'a', rel, text: '' };
        if (this.#link) this.links.push(this.#link);
        break;
      case 'area':
        if (href !== undefined) this.links.push({ href, kind: 'area', rel, text: alt });
        break;
      case 'img':
        this.#addLinkText(alt);
        if (!this.#invisibleAt)
          this.images.push(
            shownValue('src', attributes) ??
              srcsetReferences(shownValue('srcset', attributes) ?? '').next().value?.url ??
              '',
          );
        break;
      case 'link':
        if (href && ASSET_REL.test(rel ?? '')) this.resources.push({ href, role: 'asset' });
        break;
      case 'meta':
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
        if (this.title === undefined) this.#raw = '';
        break;
      case 'style':
        this.#codeAt ||= this.#depth;
        this.#raw = '';
        break;
      case 'script':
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
    if (name !== 'iframe' || !attributes.srcdoc || this.#isFramed) return;
    const framed = new PageReader();
    framed.#isFramed = true;
    scanHtml(attributes.srcdoc, framed);
    for (const resource of framed.resources) if (resource.role === 'asset') this.resources.push(resource);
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
    // White space is collapsed later, so there is room for a good deal of it.
    if (this.#link && this.#link.text.length < 20 * limits.anchorTextChars) this.#link.text += text;
  }

  /** Separates the text before an element's edge from the text after it. */
  #separate({ isBlock, isSpaced }: Element): void {
    if (!isBlock && !isSpaced) return;
    this.#addLinkText(' ');
    if (this.#invisibleAt) return;
    if (isBlock) this.#endLine();
    else this.#line += ' ';
  }

  #endLine(): void {
    const line = this.#line && tidy(this.#line);
    if (line) this.lines.push(line);
    this.#line = '';
  }
}
