// On a page that is mostly one text, finds that text and what merely surrounds it. Other pages have no article.
import type { Element, ParentNode } from 'domhandler';
import { isFrame, type Region } from './blocks.ts';
import { hasPrice, isCopyright } from './figures.ts';
import {
  addAncestry,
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
/** A banner or a call to action has less text than this, and a section of the article may have more. */
const BANNER_BYTES = 500;
/** Links that are longer than this on average name items, such as jobs, and not a site's sections. */
const TITLE_BYTES = 16;
/** A block with this many lines of links is a menu, if it ends an article. */
const MENU_LINES = 5;

/** Indexes of lines, both included. */
type Span = Pick<Measure, 'first' | 'last'>;

export interface Article extends Span {
  readonly surroundings: readonly Span[];
}

const isMenu = (measure: Measure): boolean => isMostlyLinks(measure) && measure.last - measure.first + 1 >= MENU_LINES;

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
  /** The elements that hold a table, which no frame would. */
  readonly #holdTables = new Set<Element>();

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
    for (const { element } of page.lines) if (isInRow(element)) addAncestry(this.#holdTables, element);
    const last = this.#endOf(core);
    return { first, last, surroundings: [...this.#before(core, first), ...this.#after(core, first, last)] };
  }

  #measure(node: ParentNode): Measure {
    return this.#measures.get(node) ?? NO_TEXT;
  }

  get #isShort(): boolean {
    return this.#all.prose < LONG_ARTICLE_BYTES;
  }

  #holdsData(element: Element): boolean {
    const hasOwnPrice = this.#isShort && this.#survey.hasLine(this.#measure(element), hasPrice);
    return hasOwnPrice || this.#holdTables.has(element) || this.#survey.holdDocuments.has(element);
  }

  /** What comes before the article. A notice above the heading is no frame if it is in `<main>`, or marked as an alert. */
  *#before(core: ParentNode, first: number): Generator<Span> {
    const { page, measures } = this.#survey;
    if (this.#proseIn(0, first) >= BANNER_BYTES) return;
    const main = ancestry(core).find(isMain);
    const start = (main && measures.get(main)?.first) ?? first;
    for (const [index, line] of page.lines.slice(0, first).entries()) {
      const isAlert = ancestry(line.element).some(({ attribs }) => attribs.role === 'alert');
      const isNotice = isAlert || (index >= start && !isMostlyLinks(measureLine(line, index)));
      if (!isNotice && !(this.#isShort && hasPrice(line.text))) yield { first: index, last: index };
    }
  }

  #proseIn(from: number, to: number): number {
    const lines = this.#survey.page.lines.slice(from, to);
    const open = lines.filter((_, index) => !isFrame(this.#regions[from + index] as Region));
    return open.reduce((sum, line) => sum + measureLine(line, 0).prose, 0);
  }

  /** An article starts at its heading, which may lie before its element, or after a banner within it. */
  #startOf({ first, last }: Measure): number {
    const headings = this.#survey.headings.filter((index) => index <= last && !isFrame(this.#regions[index] as Region));
    const [heading = first, second] = headings;
    // Several may head the article's sections, and the first may then follow its opening words.
    return heading < first || (second === undefined && this.#proseIn(first, heading) < BANNER_BYTES) ? heading : first;
  }

  /** Its element's last line, before any blocks of links that end it. */
  #endOf(core: ParentNode): number {
    let { last } = this.#measure(core);
    for (const child of elementsIn(core).reverse()) {
      const measure = this.#measures.get(child);
      if (!measure) continue;
      if (child.name !== 'div' || !isMenu(measure) || measure.last !== last || this.#holdsData(child)) break;
      last = measure.first - 1;
    }
    return last;
  }

  /** What follows the article and does not continue it. Nothing continues it past `<main>`, a footer or a menu. */
  *#after(core: ParentNode, first: number, last: number): Generator<Span> {
    const end = this.#measure(core).last;
    yield { first: last + 1, last: end };
    const footer = this.#regions.indexOf('footer', end);
    let [isInMain, hasEnded] = [ancestry(core).some(isMain), last < end];
    for (const node of ancestry(core)) {
      if (isMain(node)) [isInMain, hasEnded] = [false, true];
      if (this.#isOwnWrapper(node, first)) continue;
      for (const sibling of elementsIn(node.parent as ParentNode)) {
        const measure = this.#measure(sibling);
        if (measure.first <= end || measure.size === 0) continue;
        hasEnded ||= footer >= 0 && measure.first > footer;
        const isBuyBox = sibling.name === 'aside' && this.#holdsData(sibling);
        if (isBuyBox || (!hasEnded && this.#continues(node, sibling, isInMain))) continue;
        hasEnded ||= sibling.name !== 'aside' && isMenu(measure);
        yield measure;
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
    if (this.#holdsData(sibling)) return true;
    if (lookOf(sibling) !== lookOf(node) && this.#survey.hasLine(measure, isCopyright)) return false;
    const areTitles = measure.size > TITLE_BYTES * (measure.last - measure.first + 1);
    if (isMostlyLinks(measure)) return this.#isShort && (isInMain || areTitles);
    if (this.#isShort || /^(?:p|ul|ol|dl|h\d|address)$/.test(sibling.name)) return true;
    if (sibling.name === 'aside') return false;
    return (
      lookOf(sibling) === lookOf(node) ||
      measure.size - 2 * measure.linked >= BANNER_BYTES ||
      measure.prose >= ARTICLE.share * measure.size
    );
  }
}

/** `regions` has the frame that is known so far, for each line. */
export function findArticle(survey: Survey, regions: readonly Region[]): Article | undefined {
  return new ArticleFinder(survey, regions).find();
}
