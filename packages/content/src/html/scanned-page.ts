// Places a page's lines and links from the scanner's events, in a fraction of the time that its standard tree takes.
import { Document, Element, type ParentNode } from 'domhandler';
import { charsetOf, toUtf8 } from '../http/charsets.ts';
import { limits } from '../limits.ts';
import type { Source } from '../reading.ts';
import { isJsonPath, type Rules } from '../rules.ts';
import { type Attributes, type Element as ElementKind, LAYOUT_ATTRIBUTES, type Listener } from './elements.ts';
import { scanHtml, scanNested, wanting } from './html-scanner.ts';
import { giveUp } from './open-elements.ts';
import { finishPlacing, type PlacedPage, Placer } from './placer.ts';
import { MAY_BE_IN_HEAD } from './tags.ts';

const WANTED = wanting(LAYOUT_ATTRIBUTES);

function append(parent: ParentNode, name: string, attributes: Attributes = {}): Element {
  const element = new Element(name, attributes as Element['attribs'], []);
  element.parent = parent;
  // What a template holds is not part of the page.
  if ((parent as Element).name !== 'template') parent.children.push(element);
  return element;
}

/** Builds the elements of the standard tree. The scanner opens and closes `<html>`, `<head>` and `<body>` at once. */
class ElementBuilder implements Listener {
  readonly document = new Document([]);
  readonly placer = new Placer(scanNested);
  readonly #html = append(this.document, 'html');
  readonly #head = append(this.#html, 'head');
  readonly #body = append(this.#html, 'body');
  #parent = this.#head;
  #isAfterText = false;

  constructor() {
    this.placer.enter(this.#html);
  }

  open(element: ElementKind, attributes: Attributes): void {
    const { name } = element;
    this.#isAfterText = false;
    if (name === 'head') return;
    if (name === 'html' || name === 'body') this.#openRoot(element, attributes);
    else {
      const parent = this.#parent;
      if (parent === this.#body && parent.children.length === 0 && MAY_BE_IN_HEAD.has(name)) giveUp();
      this.#parent = append(parent, name, attributes);
      this.placer.enter(this.#parent);
      this.placer.open(element, attributes);
    }
  }

  text(bytes: Buffer, start: number, end: number): void {
    // The tree joins the texts around a tag that it drops, and the text of links is measured in those pieces.
    if (this.#isAfterText && this.placer.reader.isInControl) giveUp();
    this.#isAfterText = true;
    this.placer.text(bytes, start, end);
  }

  comment(): void {
    this.#isAfterText = false;
  }

  close(element: ElementKind): void {
    const { name } = element;
    this.#isAfterText = false;
    if (name === 'html' || name === 'head' || name === 'body') return;
    this.placer.close(element);
    this.#parent = this.#parent.parent as Element;
  }

  end(): void {
    this.placer.end();
  }

  #openRoot(element: ElementKind, attributes: Attributes): void {
    const root = element.name === 'html' ? this.#html : this.#body;
    root.attribs = attributes as Element['attribs'];
    if (root === this.#body) {
      this.#parent = root;
      this.placer.enter(root);
    }
    this.placer.open(element, attributes);
  }
}

/**
 * As `readPlacedPage`, but the document has only elements, with the attributes that reading and weighing look at.
 * Undefined if the markup is irregular, or if the rules select parts of the page.
 */
export function scanPlacedPage(source: Source, rules: Rules): PlacedPage | undefined {
  const { ignore = [], only = [] } = rules;
  if (![...ignore, ...only].every(isJsonPath)) return undefined;
  const analysed = source.body.subarray(0, limits.analysedBytes);
  const charset = charsetOf(analysed, source.type);
  const html = toUtf8(analysed, charset);
  const builder = scanHtml(html, () => new ElementBuilder(), WANTED);
  if (!builder) return undefined;
  const { document, placer } = builder;
  return finishPlacing(source, rules, { document, placer, whole: placer.reader, html, charset });
}
