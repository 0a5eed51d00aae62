// The part of the standard's tree construction that only ever appends: tags that nest, end tags that may be left out,
// and formatting that is opened again. Whatever would move or drop an element throws `IrregularMarkup`.
import { limits } from '../limits.ts';
import { type Attributes, type Listener, NO_ATTRIBUTES } from './elements.ts';
import type { Roots } from './roots.ts';
import { MAY_BE_IN_HEAD, type Tag, tagNamed } from './tags.ts';

/** The page must be read through its tree. */
export class IrregularMarkup extends Error {}

export function giveUp(): never {
  throw new IrregularMarkup();
}

function isBlank(bytes: Buffer, start: number, end: number): boolean {
  for (let at = start; at < end; at++) {
    const byte = bytes[at];
    if (byte !== 0x20 && byte !== 0x0a && byte !== 0x09 && byte !== 0x0c) return false;
  }
  return true;
}

const HOLDS_HTML = /^(?:title|desc|foreignobject)$/;
const isSection = (name: string): boolean => name === 'tbody' || name === 'thead' || name === 'tfoot';

/** What must lie between a table and each of its parts. Any other part is a child of the table. */
const PARENTS = new Map(Object.entries({ td: ['tbody', 'tr'], th: ['tbody', 'tr'], tr: ['tbody'], col: ['colgroup'] }));

interface Formatting {
  readonly tag: Tag;
  readonly attributes: Attributes;
  /** The length of its start tag. */
  readonly bytes: number;
}

/** The start tags that open waiting formatting elements again. */
const isInline = ({ kind, name, isVoid, isScope, isRawText }: Tag): boolean =>
  kind === 'formatting' ||
  name === 'br' ||
  name === 'img' ||
  (kind === 'ordinary' && !isVoid && !isScope && !isRawText);

export class OpenElements {
  readonly #listener: Listener;
  readonly #isStandardsMode: boolean;
  /** Without `<html>`, `<head>` and `<body>`, of which only the attributes matter to a reader. */
  readonly #stack: Tag[] = [];
  #top: Tag | undefined;
  #elements = 0;
  #paragraphs = 0;
  #deepest = 0;
  readonly #formatting: Formatting[] = [];
  /** Formatting elements that ended with an element around them, outermost first. They open again for what follows. */
  readonly #waiting: Formatting[] = [];
  /** How much more markup may be copied that way, well short of the tree's own limit. */
  #bytesToCopy: number;
  /** How many of the open elements are SVG. They are always the innermost. */
  #svgDepth = 0;
  #hasBody = false;
  #hasHeadEnded = false;
  /** Set if the body was taken to start at an element that the standard puts in the head. */
  #mayBeInHead = false;
  readonly #roots: Roots;

  constructor(listener: Listener, isStandardsMode: boolean, pageBytes: number, roots: Roots) {
    this.#roots = roots;
    this.#bytesToCopy = pageBytes;
    this.#listener = listener;
    this.#isStandardsMode = isStandardsMode;
    if (roots.html !== NO_ATTRIBUTES) this.#startRoot(tagNamed('html'), NO_ATTRIBUTES);
  }

  get isInSvg(): boolean {
    return this.#svgDepth > 0;
  }

  text(bytes: Buffer, start: number, end: number): void {
    if (this.#waiting.length > 0) this.#reopen();
    const top = this.#top;
    if (!this.#hasBody && !top && !isBlank(bytes, start, end)) this.#startBody();
    else if (top?.isStrict && top.kind !== 'option' && top.name !== 'select' && !isBlank(bytes, start, end)) giveUp();
    this.#listener.text(bytes, start, end);
  }

  /** `bytes` is its length as written. */
  startTag(tag: Tag, attributes: Attributes, selfClosing: boolean, bytes: number): void {
    // A link ends the one before it.
    if (tag.name === 'a' && this.#svgDepth === 0 && this.#formatting.length + this.#waiting.length > 0)
      this.endTag(tag);
    if (this.#waiting.length > 0 && !tag.endsParagraph) this.#reopenFor(tag);
    if (this.#svgDepth > 0 || tag.name === 'svg') this.#startSvg(tag, attributes, selfClosing);
    else if (tag.kind === 'root') this.#startRoot(tag, attributes);
    else {
      if (attributes.shadowrootmode !== undefined) giveUp();
      if (!this.#hasBody && (tag.name === 'noscript' ? this.#hasHeadEnded : !tag.isHeadContent)) {
        this.#mayBeInHead = MAY_BE_IN_HEAD.has(tag.name);
        this.#startBody();
      }
      if (tag.kind === 'tablePart') this.#makeWayInTable(tag);
      else this.#makeWayFor(tag);
      this.#push(tag, attributes, bytes);
      if (tag.isVoid) this.#pop();
    }
  }

  endTag(tag: Tag): void {
    const waiting = this.#waiting.length > 0 ? this.#waiting.findLastIndex((each) => each.tag === tag) : -1;
    if (waiting >= 0) this.#waiting.splice(waiting, 1);
    else if (tag.name === this.#top?.name) this.#pop();
    else if (this.#svgDepth > 0 || tag.kind === 'irregular') giveUp();
    else if (tag.name === 'br') this.startTag(tag, NO_ATTRIBUTES, false, 0);
    else if (tag.kind === 'root') this.#endRoot(tag);
    else if (tag.kind === 'table' || tag.kind === 'tablePart') this.#endInTable(tag);
    else if (tag.name === 'select' && this.#top?.kind === 'option') this.#popThrough(this.#find('select'));
    else if (this.#top?.isStrict) giveUp();
    else if (tag.kind === 'paragraph') {
      if (!this.#hasBody || this.#endParagraph()) return;
      this.#push(tag, NO_ATTRIBUTES);
      this.#pop();
    } else this.#endFurtherOut(tag);
  }

  end(): void {
    while (this.#top) this.#pop();
    this.#listener.end();
  }

  #reopenFor(tag: Tag): void {
    if (!isInline(tag)) giveUp();
    this.#reopen();
  }

  #reopen(): void {
    for (const { tag, attributes, bytes } of this.#waiting.splice(0)) {
      this.#bytesToCopy -= bytes;
      if (this.#bytesToCopy < 0) giveUp();
      this.#push(tag, attributes, bytes);
    }
  }

  #startSvg(tag: Tag, attributes: Attributes, selfClosing: boolean): void {
    const top = this.#top;
    if (!tag.isSvg || (top && (this.#svgDepth > 0 ? HOLDS_HTML.test(top.name) : top.isStrict))) giveUp();
    if (!this.#hasBody) this.#startBody();
    this.#push(tag, attributes);
    this.#svgDepth++;
    if (selfClosing) this.#pop();
  }

  #startRoot(tag: Tag, attributes: Attributes): void {
    const name = tag.name as 'html' | 'head' | 'body';
    const isLate = this.#hasBody || (name === 'html' && this.#elements > 0);
    if (this.#top?.isStrict) giveUp();
    if (attributes !== NO_ATTRIBUTES) {
      if (name === 'head' || this.#mayBeInHead || this.#find('template') >= 0) giveUp();
      this.#roots.add(name, attributes, isLate);
    }
    if (isLate) return;
    this.#hasBody = name === 'body';
    this.#push(tag, name === 'head' ? NO_ATTRIBUTES : this.#roots[name]);
    this.#pop();
  }

  #endRoot({ name }: Tag): void {
    if (name === 'head') this.#hasHeadEnded = true;
    else if (!this.#hasBody) this.#startBody();
  }

  /** For a body whose start tag is left out. */
  #startBody(): void {
    this.#startRoot(tagNamed('body'), NO_ATTRIBUTES);
  }

  /** Ends the elements that a start tag ends. */
  #makeWayFor(tag: Tag): void {
    const { kind, name } = tag;
    if (kind === 'option') this.#makeWayInSelect(name);
    else if (this.#top?.isStrict && (name !== 'script' || this.#top.name === 'colgroup')) giveUp();
    else if (kind === 'irregular' || (kind === 'ruby' && this.#top?.name !== 'ruby')) giveUp();
    else if (kind === 'unnestable' && this.#find(name) >= 0) giveUp();
    // The standard forgets the first of four formatting elements that are alike.
    else if (
      kind === 'formatting' &&
      this.#formatting.length > 2 &&
      this.#stack.filter((open) => open === tag).length > 2
    )
      giveUp();
    else if (kind === 'item') this.#endItem(name);
    if (!tag.endsParagraph) return;
    if (this.#endParagraph() && kind === 'table' && !this.#isStandardsMode) giveUp();
    // Formatting does not open again in a table's cells, nor for the first line break of a `<pre>`.
    if (this.#waiting.length > 0 && (kind === 'table' || tag.element.isPreformatted)) giveUp();
    if (kind === 'heading' && this.#top?.kind === 'heading') this.#pop();
  }

  #makeWayInSelect(name: string): void {
    if (this.#top?.name === 'option') this.#pop();
    if (name === 'optgroup' && this.#top?.name === 'optgroup') this.#pop();
    const parent = this.#top?.name;
    if (parent !== 'select' && (name !== 'option' || (parent !== 'optgroup' && parent !== 'datalist'))) giveUp();
  }

  #makeWayInTable({ name }: Tag): void {
    const table = this.#find('table');
    if (table < 0) giveUp();
    let depth = table + 1;
    for (const parent of PARENTS.get(name) ?? []) {
      const open = this.#stack[depth]?.name ?? '';
      if (open !== parent && !(parent === 'tbody' && isSection(open))) {
        this.#popInTable(depth);
        this.#push(tagNamed(parent), NO_ATTRIBUTES);
      }
      depth++;
    }
    this.#popInTable(depth);
  }

  #endInTable({ name }: Tag): void {
    const [table, depth] = [this.#find('table'), this.#find(name)];
    if (table < 0 || depth < table) giveUp();
    this.#popInTable(depth);
  }

  /** The end of a cell also ends the formatting elements in it, for good. */
  #popInTable(depth: number): void {
    while (this.#stack.length > depth) {
      const { kind, isScope, name } = this.#top as Tag;
      if (name === 'form' || name === 'select' || (isScope && kind === 'ordinary')) giveUp();
      this.#pop();
    }
  }

  #endParagraph(): boolean {
    for (let depth = this.#paragraphs > 0 ? this.#stack.length - 1 : -1; depth >= 0; depth--) {
      const { kind, isScope, name } = this.#stack[depth] as Tag;
      if (isScope || name === 'button') break;
      if (kind !== 'paragraph') continue;
      this.#popThrough(depth);
      return true;
    }
    return false;
  }

  #endItem(name: string): void {
    for (let depth = this.#stack.length - 1; depth >= 0; depth--) {
      const open = this.#stack[depth] as Tag;
      if (open.kind === 'item' && (open.name === 'li') === (name === 'li')) this.#popThrough(depth);
      else if (open.name === 'dialog' || open.name === 'search') giveUp();
      else if (!isSpecial(open) || open.name === 'div' || open.name === 'p' || open.name === 'address') continue;
      return;
    }
  }

  /** An end tag that is not the innermost element's. It is dropped if no element of its name is open. */
  #endFurtherOut({ name, kind }: Tag): void {
    const depth = this.#find(name);
    if (kind === 'heading' && this.#stack.findLastIndex((open) => open.kind === 'heading') !== depth) giveUp();
    if (depth < 0) return;
    const isBlock = kind === 'block' || kind === 'heading' || kind === 'item';
    const stops = (open: Tag): boolean =>
      isBlock ? open.isScope || (name === 'li' && (open.name === 'ul' || open.name === 'ol')) : isSpecial(open);
    // The end of a form leaves what is in it open.
    if (name === 'form' || this.#stack.slice(depth + 1).some(stops)) giveUp();
    this.#popThrough(depth);
  }

  /** Ends an element with those in it. A form among them would be remembered. */
  #popThrough(depth: number): void {
    if (depth < 0) giveUp();
    while (this.#stack.length > depth + 1) {
      const { name, kind } = this.#top as Tag;
      // In a deep page, the tree may have forgotten some formatting.
      if (name === 'form' || (kind === 'formatting' && this.#deepest > limits.formattingElements)) giveUp();
      if (kind === 'formatting') this.#waiting.unshift(this.#formatting.at(-1) as Formatting);
      this.#pop();
    }
    this.#pop();
  }

  #find(name: string): number {
    let depth = this.#stack.length - 1;
    while (depth >= 0 && (this.#stack[depth] as Tag).name !== name) depth--;
    return depth;
  }

  /** The tree's limits also count the elements that are implied, so the scanner stops well short of them. */
  #push(tag: Tag, attributes: Attributes, bytes = 0): void {
    this.#deepest = Math.max(this.#deepest, this.#stack.push(tag));
    if (this.#deepest > limits.elementDepth / 2 || ++this.#elements > limits.elementsPerPage / 2) giveUp();
    this.#top = tag;
    if (tag.kind === 'paragraph') this.#paragraphs++;
    else if (tag.kind === 'formatting') this.#formatting.push({ tag, attributes, bytes });
    this.#listener.open(tag.element, attributes);
  }

  #pop(): void {
    const stack = this.#stack;
    const { kind, element, isScope } = stack.pop() as Tag;
    this.#top = stack.length > 0 ? stack[stack.length - 1] : undefined;
    if (this.#svgDepth > 0) this.#svgDepth--;
    if (kind === 'paragraph') this.#paragraphs--;
    else if (kind === 'formatting') this.#formatting.pop();
    else if (isScope && this.#waiting.length > 0) this.#waiting.length = 0;
    this.#listener.close(element);
  }
}

/** The standard's "special" elements, of those that can be open around markup, with `<dialog>` and `<search>`. */
function isSpecial({ kind, isScope, endsParagraph }: Tag): boolean {
  return isScope || endsParagraph || kind === 'tablePart' || kind === 'unnestable';
}
