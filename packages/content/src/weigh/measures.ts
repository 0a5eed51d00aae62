import { type Element, isTag, type ParentNode } from 'domhandler';
import type { PlacedLine, PlacedPage } from '../html/placer.ts';

/** A line with this much text outside links is prose. */
const PROSE_BYTES = 80;

/** The text within an element. Sizes are in bytes of UTF-8, so that a sentence counts about the same in any script. */
export interface Measure {
  size: number;
  linked: number;
  prose: number;
  /** The indexes of its first and last lines. */
  first: number;
  last: number;
}

export type Measures = ReadonlyMap<ParentNode, Measure>;

export const NO_TEXT: Readonly<Measure> = { size: 0, linked: 0, prose: 0, first: Infinity, last: -Infinity };

export const isMostlyLinks = ({ size, linked }: Measure): boolean => linked >= size / 2;

export const holdsLine = ({ first, last }: Measure, index: number): boolean => first <= index && index <= last;

export const elementsIn = (node: ParentNode): Element[] => node.children.filter(isTag);

/** Whether an element is a row of a table, or close within one. A table that lays out a page has its text deeper. */
export function isInRow(element: Element): boolean {
  let node: ParentNode | null = element;
  for (let depth = 0; depth <= 4 && node && isTag(node); depth++, node = node.parent)
    if (node.name === 'tr') return true;
  return false;
}

/** An element and those around it, innermost first. */
export function ancestry(start: ParentNode | null): Element[] {
  const elements: Element[] = [];
  for (let node = start; node && isTag(node); node = node.parent) elements.push(node);
  return elements;
}

export function addAncestry(elements: Set<Element>, element: Element): void {
  for (let node: ParentNode | null = element; node && isTag(node) && !elements.has(node); node = node.parent)
    elements.add(node);
}

export function measureLine({ text, linkChars }: PlacedLine, index: number): Measure {
  const size = Buffer.byteLength(text);
  const linked = (size * linkChars) / text.length;
  return { size, linked, prose: size - linked >= PROSE_BYTES ? size - linked : 0, first: index, last: index };
}

function addMeasure(measures: Map<ParentNode, Measure>, node: ParentNode, more: Measure): void {
  const { size, linked, prose, first, last } = more;
  const sum = measures.get(node);
  if (!sum) return void measures.set(node, { size, linked, prose, first, last });
  sum.size += size;
  sum.linked += linked;
  sum.prose += prose;
  sum.first = Math.min(sum.first, first);
  sum.last = Math.max(sum.last, last);
}

function addChildren(measures: Map<ParentNode, Measure>, node: ParentNode): void {
  for (const child of node.children) {
    if (!isTag(child)) continue;
    addChildren(measures, child);
    const measure = measures.get(child);
    if (measure) addMeasure(measures, node, measure);
  }
}

/** The measure of each element that holds a whole line, counting only the lines that `counts` accepts. */
export function measureElements({ document, lines }: PlacedPage, counts = (_: number): boolean => true): Measures {
  const measures = new Map<ParentNode, Measure>();
  for (const [index, line] of lines.entries())
    if (counts(index)) addMeasure(measures, line.element, measureLine(line, index));
  addChildren(measures, document);
  return measures;
}
