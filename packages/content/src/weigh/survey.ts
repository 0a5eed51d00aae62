import { type Element, isTag, type ParentNode } from 'domhandler';
import type { PlacedPage } from '../html/placer.ts';
import { addAncestry, isMostlyLinks, type Measure, type Measures, measureElements, NO_TEXT } from './measures.ts';
import { isDocument } from './targets.ts';

export const isMain = ({ name, attribs }: Element): boolean => name === 'main' || attribs.role === 'main';

export const lookOf = ({ name, attribs }: Element): string => `${name} ${attribs.class?.replace(/\d+/g, '') ?? ''}`;

/** The facts about a page as a whole, by which its parts are judged. */
export class Survey {
  readonly page: PlacedPage;
  readonly isHome: boolean;
  readonly measures: Measures;
  readonly whole: Measure;
  /** The index of the first line of the page's own heading, or -1. It is the first `h1` that is no link, as a logo is. */
  readonly heading: number;
  /** The first line of each such `h1`. */
  readonly headings: number[] = [];
  /** The elements that are or hold a `<main>` with text. */
  readonly holdMain = new Set<Element>();
  /** For each element without text, how many lines have begun before it. */
  readonly #linesBefore = new Map<Element, number>();
  /** The elements that are or hold a link to a document. */
  readonly holdDocuments = new Set<Element>();
  /** For each test, whether each line that it has been put to passes it. */
  readonly #results = new Map<unknown, (boolean | undefined)[]>();
  /** The elements with text, by name. */
  readonly #measured = new Map<string, Element[]>();
  /** For each name that has been asked about, how many elements with text have each look. */
  readonly #looks = new Map<string, Map<string, number>>();
  readonly #sizeFromHeading: number;
  #lines = 0;

  constructor(page: PlacedPage, isHome: boolean) {
    this.page = page;
    this.isHome = isHome;
    this.measures = measureElements(page);
    this.whole = this.measures.get(page.document) ?? NO_TEXT;
    this.#visit(page.document);
    for (const { element, url } of page.links) if (isDocument(url)) addAncestry(this.holdDocuments, element);
    this.heading = this.headings[0] ?? -1;
    this.#sizeFromHeading = page.lines.slice(this.heading).reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  }

  linesBefore(element: Element): number {
    return this.#linesBefore.get(element) ?? 0;
  }

  /** Whether an element is one of several that have the same tag and classes, as the cards in a shop do. */
  isRepeated(element: Element): boolean {
    return Boolean(element.attribs.class) && (this.#looksOf(element.name).get(lookOf(element)) ?? 0) > 2;
  }

  /** Whether any of some lines passes a test. */
  hasLine({ first, last }: Measure, test: (text: string) => boolean): boolean {
    const { lines } = this.page;
    const results = this.#results.get(test) ?? new Array<boolean | undefined>(lines.length);
    this.#results.set(test, results);
    for (let index = first; index <= last; index++) {
      results[index] ??= test(lines[index]?.text ?? '');
      if (results[index]) return true;
    }
    return false;
  }

  isAfterHeading({ first }: Measure): boolean {
    return this.heading >= 0 && first > this.heading;
  }

  /** Whether it is most of what follows the heading. A page may be nothing but a list of links. */
  isBulk(measure: Measure): boolean {
    return this.isAfterHeading(measure) && measure.size > this.#sizeFromHeading / 2;
  }

  #looksOf(name: string): ReadonlyMap<string, number> {
    const known = this.#looks.get(name);
    if (known) return known;
    const counts = new Map<string, number>();
    for (const element of this.#measured.get(name) ?? []) {
      const look = lookOf(element);
      counts.set(look, (counts.get(look) ?? 0) + 1);
    }
    this.#looks.set(name, counts);
    return counts;
  }

  /** Returns whether the node holds a `<main>`. */
  #visit(node: ParentNode): boolean {
    let holdsMain = false;
    for (const child of node.children) {
      if (!isTag(child)) continue;
      const measure = this.measures.get(child);
      this.#lines = measure?.first ?? this.#lines;
      if (!measure) this.#linesBefore.set(child, this.#lines);
      else if (!this.#measured.get(child.name)?.push(child)) this.#measured.set(child.name, [child]);
      if (child.name === 'h1' && measure && !isMostlyLinks(measure)) this.headings.push(measure.first);
      if (this.#visit(child) || (measure && isMain(child))) {
        this.holdMain.add(child);
        holdsMain = true;
      }
      if (measure) this.#lines = measure.last + 1;
    }
    return holdsMain;
  }
}
