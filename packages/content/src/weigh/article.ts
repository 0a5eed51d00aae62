// On a page that is mostly one text, finds that text and what merely surrounds it. Other pages have no article.
import type { Element, ParentNode } from 'domhandler';
import { isFrame, type Region } from './blocks.ts';
import { isCopyright } from './figures.ts';
import {
  ancestry,
  elementsIn,
  holdsLine,
  isInRow,
  isMostlyLinks,
  type Measure,
  type Measures,
  measureElements,
  measureLine,
  NO_TEXT,
} from './measures.ts';
import { isMain, lookOf, type Survey } from './survey.ts';

/** A page has an article if it has this much prose, and that is this share of its text outside the frame. */
const ARTICLE = { bytes: 1200, share: 0.6 };
/** A shorter one may be a product's description, and the short lines after it its specifications. */
const LONG_ARTICLE_BYTES = 4000;
/** The share of the prose that the article's own element holds. */
const CORE_SHARE = 0.8;
/** A block with this many lines of links is a menu, if it ends an article. */
const MENU_LINES = 5;

const DOCUMENT = /\.(?:pdf|docx?|xlsx?|pptx?|od[tsp]|csv|zip)(?:\?|$)/i;

/** Indexes of lines, both included. */
type Span = Pick<Measure, 'first' | 'last'>;

export interface Article extends Span {
  readonly surroundings: readonly Span[];
}

/** The innermost element that has most of the prose and more than one line. */
function coreOf(document: ParentNode, measures: Measures): ParentNode {
  const least = CORE_SHARE * (measures.get(document)?.prose ?? 0);
  const fits = ({ prose, first, last }: Measure = NO_TEXT): boolean => prose >= least && last > first;
  for (let core = document; ; ) {
    const inner: Element | undefined = elementsIn(core).find((child) => fits(measures.get(child)));
    if (!inner) return core;
    core = inner;
  }
}

class ArticleFinder {
  readonly #survey: Survey;
  readonly #regions: readonly Region[];
  /** Of the lines outside the frame. */
  readonly #measures: Measures;
  readonly #all: Measure;
  /** The elements that hold a table or a link to a document, which no frame would. */
  readonly #holdData = new Set<Element>();

  constructor(survey: Survey, regions: readonly Region[]) {
    this.#survey = survey;
    this.#regions = regions;
    this.#measures = measureElements(survey.page, (index) => !isFrame(regions[index] as Region));
    this.#all = this.#measure(survey.page.document);
  }

  find(): Article | undefined {
    const { page, isHome } = this.#survey;
    const { prose, size } = this.#all;
    if (prose < ARTICLE.bytes || prose < ARTICLE.share * size) return undefined;
    const core = coreOf(page.document, this.#measures);
    const first = this.#startOf(this.#measure(core));
    // A home page's short lines and links are what it is for.
    if (isHome) return { first, last: this.#measure(core).last, surroundings: [] };
    for (const { element } of page.lines) if (isInRow(element)) this.#noteData(element);
    for (const { element, url } of page.links) if (DOCUMENT.test(url)) this.#noteData(element);
    const last = this.#endOf(core);
    return { first, last, surroundings: [{ first: 0, last: first - 1 }, ...this.#after(core, first, last)] };
  }

  #measure(node: ParentNode): Measure {
    return this.#measures.get(node) ?? NO_TEXT;
  }

  #noteData(element: Element): void {
    for (const node of ancestry(element)) {
      if (this.#holdData.has(node)) return;
      this.#holdData.add(node);
    }
  }

  /** An article starts at its heading, which may lie outside its element, or after a banner within it. */
  #startOf({ first, last }: Measure): number {
    const { page } = this.#survey;
    const headings = this.#survey.headings.filter((heading) => !isFrame(this.#regions[heading] as Region));
    const inner = headings.find((heading) => heading >= first && heading <= last);
    const lead = page.lines.slice(first, inner).filter((_, index) => !isFrame(this.#regions[first + index] as Region));
    const leadProse = lead.reduce((sum, line) => sum + measureLine(line, 0).prose, 0);
    const outer = headings.findLast((heading) => heading < first);
    if (inner !== undefined && (inner === first || (outer === undefined && leadProse < this.#all.prose / 10)))
      return inner;
    return outer ?? first;
  }

  /** Its element's last line, before any blocks of links that end it. */
  #endOf(core: ParentNode): number {
    let { last } = this.#measure(core);
    for (const child of elementsIn(core).reverse()) {
      const measure = this.#measures.get(child);
      if (!measure) continue;
      const isMenu = child.name === 'div' && isMostlyLinks(measure) && measure.last - measure.first + 1 >= MENU_LINES;
      if (!isMenu || measure.last !== last || this.#holdData.has(child)) break;
      last = measure.first - 1;
    }
    return last;
  }

  /** What follows the article and does not continue it. */
  *#after(core: ParentNode, first: number, last: number): Generator<Span> {
    const end = this.#measure(core).last;
    yield { first: last + 1, last: end };
    const footer = this.#regions.indexOf('footer', end);
    let [isInMain, isPastMain] = [[...ancestry(core)].some(isMain), false];
    for (const node of ancestry(core)) {
      if (isMain(node)) [isInMain, isPastMain] = [false, true];
      const parent = node.parent as ParentNode;
      if (this.#isOwnWrapper(node, first)) continue;
      for (const sibling of elementsIn(parent)) {
        const measure = this.#measure(sibling);
        if (measure.first <= end || measure.size === 0) continue;
        const isOutside = isPastMain || (footer >= 0 && measure.first > footer);
        if (isOutside || !this.#continues(node, sibling, isInMain)) yield measure;
      }
    }
  }

  /** Whether a node's parent is the element that joins the heading to the text, and starts with that heading. */
  #isOwnWrapper(node: Element, first: number): boolean {
    const parent = node.parent as Element;
    const whole = this.#survey.measures.get(parent) ?? NO_TEXT;
    return (
      parent.name !== 'body' &&
      !holdsLine(this.#measure(node), first) &&
      first - whole.first <= 3 &&
      whole.first <= first
    );
  }

  #continues(node: Element, sibling: Element, isInMain: boolean): boolean {
    const measure = this.#measure(sibling);
    if (this.#holdData.has(sibling)) return true;
    const lines = this.#survey.page.lines.slice(measure.first, measure.last + 1);
    if (lookOf(sibling) !== lookOf(node) && lines.some(({ text }) => isCopyright(text))) return false;
    const isShort = this.#all.prose < LONG_ARTICLE_BYTES;
    if (isMostlyLinks(measure)) return isShort && isInMain;
    if (isShort || /^(?:p|ul|ol|dl|h\d|address)$/.test(sibling.name)) return true;
    if (sibling.name === 'aside') return false;
    return lookOf(sibling) === lookOf(node) || measure.prose >= ARTICLE.share * measure.size;
  }
}

/** `regions` has the frame that is known so far, for each line. */
export function findArticle(survey: Survey, regions: readonly Region[]): Article | undefined {
  return new ArticleFinder(survey, regions).find();
}
