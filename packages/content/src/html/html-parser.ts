import { type Handler, Parser } from 'htmlparser2';
import { limits } from '../limits.ts';

/**
 * Cheerio's parser, with a bound on depth. Each tag costs it time in proportion to the depth, so a page of nothing but
 * `<div>`s would otherwise take minutes.
 */
class BoundedParser extends Parser {
  #flattened: boolean | undefined;

  override onopentagname(start: number, endIndex: number): void {
    this.#flattened = undefined;
    super.onopentagname(start, endIndex);
  }

  /** The parser asks twice for each start tag, and must get one answer. */
  protected override isVoidElement(name: string): boolean {
    if (super.isVoidElement(name)) return true;
    const { stack, tagname } = this as unknown as { stack: string[]; tagname: string };
    // `tagname` is set only within a start tag. End tags close what is open, however deep.
    if (tagname !== name) return false;
    this.#flattened ??= stack.length >= limits.elementDepth;
    return this.#flattened;
  }
}

export function parseHtml(html: string, handler: Partial<Handler>, options: { xmlMode?: boolean } = {}): void {
  new BoundedParser(handler, options).end(html);
}
