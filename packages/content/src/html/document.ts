// The tree that `cheerio.load` builds: parse5's, made of domhandler's nodes. Neither library bounds its work, so that is
// added here. A page that reaches none of the bounds gets exactly the standard tree.
import { type ChildNode, type Document, Element, isText, type ParentNode, Text } from 'domhandler';
import { Parser, Token, TokenizerMode } from 'parse5';
import { adapter, type Htmlparser2TreeAdapterMap } from 'parse5-htmlparser2-tree-adapter';
import { limits } from '../limits.ts';
import { BoundedTokenizer } from './tokenizer.ts';

/** The parser works at the end of a list of children, so these search from there. The stock ones search from the start. */
const searchingBackwards = {
  insertBefore(parent: ParentNode, node: ChildNode, next: ChildNode): void {
    parent.children.splice(parent.children.lastIndexOf(next), 0, node);
    Object.assign(node, { parent, prev: next.prev, next });
    if (next.prev) next.prev.next = node;
    next.prev = node;
  },
  insertTextBefore(parent: ParentNode, text: string, next: ChildNode): void {
    if (next.prev && isText(next.prev)) next.prev.data += text;
    else searchingBackwards.insertBefore(parent, new Text(text), next);
  },
  detachNode(node: ChildNode): void {
    const { parent, prev, next } = node;
    parent?.children.splice(parent.children.lastIndexOf(node), 1);
    if (prev) prev.next = next;
    if (next) next.prev = prev;
    Object.assign(node, { parent: null, prev: null, next: null });
  },
};

/** Builds the tree and counts what it has built. It keeps no namespaces of attributes, which would triple the memory. */
function countingAdapter() {
  const counts = { depth: 0, elements: 0, tagChars: 0 };
  const treeAdapter: typeof adapter = {
    ...adapter,
    ...searchingBackwards,
    createElement(name, namespace, attributes) {
      const element = new Element(name, {}, []);
      element.namespace = namespace;
      counts.elements++;
      counts.tagChars += name.length + 2;
      for (const { name, value } of attributes) {
        element.attribs[name] = value;
        counts.tagChars += name.length + value.length;
      }
      return element;
    },
    adoptAttributes({ attribs }, attributes) {
      for (const { name, value } of attributes) attribs[name] ??= value;
    },
    onItemPush: () => counts.depth++,
    onItemPop: () => counts.depth--,
  };
  return { counts, treeAdapter };
}

class BoundedParser extends Parser<Htmlparser2TreeAdapterMap> {
  isCut = false;
  readonly #counts: ReturnType<typeof countingAdapter>['counts'];
  readonly #maxTagChars: number;

  constructor(pageChars: number) {
    const { counts, treeAdapter } = countingAdapter();
    super({ treeAdapter });
    this.tokenizer = new BoundedTokenizer(this.options, this);
    this.#counts = counts;
    this.#maxTagChars = limits.tagCharsPerChar * (pageChars + 100);
  }

  /** Each tag takes time in proportion to the depth, so an element that is too deep is closed at once. */
  override onStartTag(token: Token.TagToken): void {
    const [before, name] = [this.#counts.depth, token.tagName];
    super.onStartTag(token);
    const { depth } = this.#counts;
    // Links keep their text somewhat deeper than the rest. Raw text, as in a script, cannot nest.
    const isTooDeep = depth > before && depth > limits.elementDepth + (name === 'a' ? 8 : 0);
    if (isTooDeep && this.tokenizer.state === TokenizerMode.DATA)
      super.onEndTag({ ...token, type: Token.TokenType.END_TAG, tagName: name });
    this.#applyLimits();
  }

  override onEndTag(token: Token.TagToken): void {
    super.onEndTag(token);
    this.#applyLimits();
  }

  /** The stock method takes the children one at a time from the start of their list. */
  override _adoptNodes(donor: ParentNode, recipient: ParentNode): void {
    for (const child of donor.children.splice(0)) adapter.appendChild(recipient, child);
  }

  #applyLimits(): void {
    // Formatting elements that were left open, newest first. Each is copied into every block that follows.
    const { entries } = this.activeFormattingElements;
    const kept = this.#counts.tagChars > this.#maxTagChars ? 0 : limits.formattingElements;
    if (entries.length > kept) entries.length = kept;
    if (this.#counts.elements < limits.elementsPerPage) return;
    this.isCut = true;
    this.tokenizer.pause();
  }
}

export interface ParsedPage {
  readonly document: Document;
  /** Set if the page has too many elements, and the tree lacks its end. */
  readonly isCut: boolean;
}

/** Parses a page as a browser with scripts does, in time and memory that are linear in its length. */
export function parseDocument(html: string): ParsedPage {
  const parser = new BoundedParser(html.length);
  parser.tokenizer.write(html, true);
  return { document: parser.document, isCut: parser.isCut };
}
