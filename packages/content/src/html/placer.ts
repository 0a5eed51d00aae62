// What a page says, with the element that says each part.
import type { Document, Element } from 'domhandler';
import { textRemover } from '../ignored-text.ts';
import { LinkCollector, tidy } from '../links/link-collector.ts';
import { routeReader } from '../links/routes.ts';
import { tokenRemover } from '../links/tokens.ts';
import { urlCleaner } from '../links/urls.ts';
import type { Metadata } from '../metadata.ts';
import type { Source } from '../reading.ts';
import type { Rules } from '../rules.ts';
import type { Attributes, Element as ElementKind, Parse } from './elements.ts';
import type { LineObserver } from './line-writer.ts';
import { PageReader } from './page-reader.ts';
import type { TreeListener } from './tree.ts';

export interface PlacedLine {
  readonly text: string;
  /** The lowest element that holds all of the text. */
  readonly element: Element;
  /** How many of its characters are inside links, buttons or other controls. */
  readonly linkChars: number;
}

export interface PlacedTarget {
  readonly url: string;
  readonly element: Element;
}

export interface PlacedPage {
  /** The whole page, whatever the rules leave out. A shadow root's contents are the children of its `<template>`. */
  readonly document: Document;
  readonly title: string | undefined;
  readonly metadata: Metadata | undefined;
  /** The `lines` of `analyse`, in order. */
  readonly lines: readonly PlacedLine[];
  /** The targets in `Analysis.watched`, each time that they occur, in the page's order. */
  readonly links: readonly PlacedTarget[];
  readonly images: readonly PlacedTarget[];
}

interface PlacedReference {
  readonly href: string;
  readonly isEmbedded: boolean;
  readonly element: Element;
}

/** Passes a walk on to a reader, and notes where the reader is when it finds something. */
export class Placer implements TreeListener, LineObserver {
  /** `linkChars` is infinite for a line with no other text. */
  readonly lines: Omit<PlacedLine, 'text'>[] = [];
  readonly links: PlacedReference[] = [];
  readonly images: PlacedReference[] = [];
  readonly reader: PageReader;
  readonly #path: Element[] = [];
  readonly #placed = { links: 0, resources: 0 };
  /** The element that holds the line so far, and the least depth since the line's first text. */
  #holder: Element | undefined;
  #depth = 0;
  #linkChars = 0;
  #hasOtherText = false;

  constructor(parse: Parse) {
    this.reader = new PageReader(parse, { observer: this });
  }

  enter(node: Element): void {
    this.#path.push(node);
  }

  open(element: ElementKind, attributes: Attributes): void {
    this.reader.open(element, attributes);
    this.#placeReferences();
  }

  text(bytes: Buffer, start: number, end: number): void {
    this.reader.text(bytes, start, end);
  }

  close(element: ElementKind): void {
    this.reader.close(element);
    this.#placeReferences();
    this.#path.pop();
    this.#depth = Math.min(this.#depth, this.#path.length);
  }

  end(): void {
    this.reader.end();
  }

  words(bytes: Buffer, start: number, end: number): void {
    if (!this.#holder) this.#depth = this.#path.length;
    this.#holder = this.#path[this.#depth - 1];
    if (this.reader.isInControl) this.#linkChars += tidy(bytes.toString('utf8', start, end)).length;
    else this.#hasOtherText = true;
  }

  line(): void {
    this.lines.push({
      element: this.#holder as Element,
      linkChars: this.#hasOtherText ? this.#linkChars : Infinity,
    });
    [this.#holder, this.#linkChars, this.#hasOtherText] = [undefined, 0, false];
  }

  #placeReferences(): void {
    const { links, resources, images } = this.reader;
    const placed = this.#placed;
    if (links.length === placed.links && resources.length === placed.resources && images.length === this.images.length)
      return;
    const element = this.#path.at(-1) as Element;
    for (const { href } of links.slice(placed.links)) this.links.push({ href, isEmbedded: false, element });
    for (const { href, role } of resources.slice(placed.resources))
      if (role !== 'asset') this.links.push({ href, isEmbedded: true, element });
    for (const href of images.slice(this.images.length)) this.images.push({ href, isEmbedded: true, element });
    placed.links = links.length;
    placed.resources = resources.length;
  }
}

interface Walked {
  readonly document: Document;
  readonly placer: Placer;
  /** Has read the parts that the rules leave out too. */
  readonly whole: PageReader;
  readonly html: Buffer | string;
  readonly charset: string;
}

/** Resolves the references that a placer has found, and takes the ignored text out of its lines. */
export function finishPlacing(
  { url, role }: Source,
  rules: Rules,
  { document, placer, whole, html, charset }: Walked,
): PlacedPage {
  const routes = role === 'drawn' ? routeReader(url, html.toString(), whole.links) : undefined;
  const collector = new LinkCollector(url, whole.base, charset, urlCleaner(rules), routes);
  const [withoutTokens, withoutIgnored] = [tokenRemover(rules), textRemover(rules)];
  const targets = (references: readonly PlacedReference[]): PlacedTarget[] =>
    references
      .map(({ href, isEmbedded, element }) => {
        const target = collector.resolve(href);
        return { url: target === undefined ? '' : withoutTokens(target, isEmbedded), element };
      })
      .filter(({ url }) => url);
  return {
    document,
    title: whole.title || undefined,
    metadata: placer.reader.metadata.finish(url, collector, rules),
    lines: placer.reader.lines
      .map((written, index) => {
        const { element, linkChars } = placer.lines[index] as PlacedLine;
        const text = withoutIgnored(written);
        return { text, element, linkChars: Math.min(linkChars, text.length) };
      })
      .filter(({ text }) => text),
    links: targets(placer.links),
    images: targets(placer.images),
  };
}
