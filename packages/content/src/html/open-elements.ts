import { limits } from '../limits.ts';
import { type Element, RAW_TEXT, READ_ATTRIBUTES } from './elements.ts';

export type Attributes = Readonly<Record<string, string | undefined>>;

/** Receives a page in document order. Every element that opens also closes, innermost first. */
export interface Listener {
  open(element: Element, attributes: Attributes): void;
  text(text: string): void;
  close(element: Element): void;
  end(): void;
}

/** Lists every attribute, so that all copies have the same shape and V8 reads them quickly. */
export const NO_ATTRIBUTES: Attributes = Object.fromEntries(READ_ATTRIBUTES.map((name) => [name, undefined]));

/** Whether an element is to be read as empty. Links and raw text keep their contents somewhat deeper than the rest. */
export function isTooDeep(name: string, depth: number, parent: string | undefined): boolean {
  if (depth < limits.elementDepth) return false;
  if (name === 'a') return depth >= limits.elementDepth + 8;
  return !RAW_TEXT.has(name) || parent === name || depth >= 2 * limits.elementDepth;
}

/** Makes properly nested elements of tags as they are written, by the rules of cheerio's parser. */
export class OpenElements {
  readonly #listener: Listener;
  readonly #stack: Element[] = [];
  readonly #foreign: boolean[] = [];

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  get innermost(): Element | undefined {
    return this.#stack.length > 0 ? this.#stack[this.#stack.length - 1] : undefined;
  }

  /** What a start tag does even if the page ends within it. */
  makeWayFor({ ends }: Element): void {
    while (ends?.has(this.innermost?.name as string)) this.#pop();
  }

  startTag(element: Element, attributes: Attributes, selfClosing: boolean): void {
    this.#listener.open(element, attributes);
    if (element.isVoid || isTooDeep(element.name, this.#stack.length, this.innermost?.name)) {
      this.#listener.close(element);
      return;
    }
    this.#stack.push(element);
    if (element.isForeign !== undefined) this.#foreign.push(element.isForeign);
    if (selfClosing && this.#foreign.at(-1)) this.#pop();
  }

  endTag(element: Element): void {
    const { name, isForeign } = element;
    if (isForeign !== undefined) this.#foreign.pop();
    let depth = this.#stack.length - 1;
    while (depth >= 0 && (this.#stack[depth] as Element).name !== name) depth--;
    if (depth >= 0) while (this.#stack.length > depth) this.#pop();
    else if (name === 'p' || name === 'br') {
      this.#listener.open(element, NO_ATTRIBUTES);
      this.#listener.close(element);
    }
  }

  end(): void {
    while (this.#stack.length > 0) this.#pop();
    this.#listener.end();
  }

  #pop(): void {
    this.#listener.close(this.#stack.pop() as Element);
  }
}
