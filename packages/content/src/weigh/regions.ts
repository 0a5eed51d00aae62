// Tells what a page is about from the frame around it. Everything is content until the page's structure shows otherwise.
import type { Element } from 'domhandler';
import type { PlacedLine } from '../html/placer.ts';
import { type Article, findArticle } from './article.ts';
import { type Frame, isFrame, LABEL_BYTES, type Region } from './blocks.ts';
import { hasPrice, isCopyright } from './figures.ts';
import { findLandmarks } from './landmarks.ts';
import { ancestry, elementsIn, isMostlyLinks, measureLine, NO_TEXT } from './measures.ts';
import type { Survey } from './survey.ts';

/** Whether a line is nothing but short links. */
function isLabels(line: PlacedLine): boolean {
  const measure = measureLine(line, 0);
  return isMostlyLinks(measure) && measure.size <= LABEL_BYTES * Math.max(1, elementsIn(line.element).length);
}

export class Regions {
  /** The region of each line. */
  readonly lines: Region[];
  readonly #survey: Survey;
  readonly #landmarks: Map<Element, Frame>;
  readonly #hasContent: boolean;

  constructor(survey: Survey) {
    this.#survey = survey;
    this.#landmarks = findLandmarks(survey);
    this.lines = survey.page.lines.map(({ element }) => this.#landmarks.get(element) ?? 'content');
    this.#markMenu();
    this.#markFooter();
    const article = findArticle(survey, this.lines);
    if (article) this.#markArticle(article);
    for (const { first, last } of article?.surroundings ?? []) this.#mark(first, last, 'surroundings');
    this.#hasContent = !this.lines.every(isFrame);
  }

  /** Where a link or an image is, and the line that it is part of, if any. */
  placeOf(element: Element): { region: Region; line?: number } {
    const { measures } = this.#survey;
    const holder = ancestry(element).find((node) => measures.has(node));
    const { first, last } = (holder && measures.get(holder)) ?? NO_TEXT;
    const line = holder === element || first === last ? first : undefined;
    const region = this.#landmarks.get(element) ?? (line === undefined ? this.#between(element) : this.lines[line]);
    return { region: region ?? 'content', line };
  }

  /** An element without text belongs with the text before and after it. */
  #between(element: Element): Region | undefined {
    const after = this.#survey.linesBefore(element);
    const neighbours = [this.lines[after - 1], this.lines[after]].filter((region) => region !== undefined);
    if (neighbours.every(isFrame)) return this.#hasContent ? neighbours[0] : 'content';
    if (!neighbours.includes('article')) return 'content';
    return neighbours.length === 2 && !neighbours.some(isFrame) ? 'article' : 'surroundings';
  }

  #isOpen(index: number): boolean {
    return !isFrame(this.lines[index] as Region);
  }

  #mark(from: number, to: number, region: Region): void {
    for (let index = from; index <= to; index++) if (this.#isOpen(index)) this.lines[index] = region;
  }

  /** Words that the article runs on around are part of it, whatever their element is called. Links are not. */
  #markArticle({ first, last }: Article): void {
    const { lines } = this.#survey.page;
    const isProse = (line: PlacedLine, index: number): boolean =>
      index >= first && index <= last && this.#isOpen(index) && measureLine(line, index).prose > 0;
    const [from, to] = [lines.findIndex(isProse), lines.findLastIndex(isProse)];
    for (let index = from; index < to; index++) {
      const line = lines[index] as PlacedLine;
      const isApart =
        ['menu', 'footer', 'unseen', 'related'].includes(this.lines[index] as Region) ||
        isMostlyLinks(measureLine(line, index));
      if (!isApart) this.lines[index] = 'article';
    }
    this.#mark(first, last, 'article');
  }

  /** Short links that come before a heading or prose are a menu, whatever they are called. */
  #markMenu(): void {
    const { page, heading, holdDocuments } = this.#survey;
    const isContent = (line: PlacedLine): boolean =>
      !isLabels(line) || holdDocuments.has(line.element) || hasPrice(line.text);
    const start = page.lines.findIndex((line, index) => this.#isOpen(index) && isContent(line));
    const first = page.lines[start];
    if (first && (heading >= start || measureLine(first, start).prose > 0)) this.#mark(0, start - 1, 'menu');
  }

  /** A last copyright line is a footer, with any short links after it. */
  #markFooter(): void {
    const { lines } = this.#survey.page;
    const end = lines.findLastIndex((line, index) => this.#isOpen(index) && !isLabels(line));
    const hasContent = lines.some((_, index) => index < end && this.#isOpen(index));
    if (hasContent && isCopyright(lines[end]?.text ?? '')) this.#mark(end, lines.length - 1, 'footer');
  }
}
