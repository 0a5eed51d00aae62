import type { Element } from 'domhandler';
import { giveText } from './elements.ts';
import { PageReader } from './page-reader.ts';
import { type PageTree, walkHtml } from './tree.ts';

/** Stands for an element's edge while the text is gathered. Unicode reserves it for such internal use. */
const EDGE = '\ufdd0';
const EDGES_BEFORE_DIGITS = /(?<=\p{Nd})[ \ufdd0]*\ufdd0[ \ufdd0]*(?=(\p{Nd}{1,4}))/gu;

/**
 * An element's text. Digits in different elements are kept apart, since raised cents or an old price would otherwise join
 * the number next to them. Before three digits, a space would be read as part of one number.
 */
export function fieldText(tree: PageTree, element: Element): string {
  const { name, attribs } = element;
  const reader = new PageReader(walkHtml);
  let endsInDigit = false;
  const markEdge = (): void => {
    if (endsInDigit) giveText(reader, EDGE);
    endsInDigit = false;
  };
  if (name === 'meta' || name === 'input') giveText(reader, (name === 'meta' ? attribs.content : attribs.value) ?? '');
  else if (name === 'title') tree.walk(reader, {}, element);
  else
    tree.walk(
      {
        open(opened, attributes) {
          markEdge();
          reader.open(opened, attributes);
        },
        close(closed) {
          markEdge();
          reader.close(closed);
        },
        text(bytes, start, end) {
          reader.text(bytes, start, end);
          endsInDigit = /\p{Nd}$/u.test(bytes.toString('utf8', start, end).trimEnd().slice(-2));
        },
        end: () => reader.end(),
      },
      {},
      element,
    );
  reader.end();
  if (name === 'title') return reader.title ?? '';
  return reader.lines
    .join(' ')
    .replace(EDGES_BEFORE_DIGITS, (_, digits: string) => (digits.length === 3 ? ' | ' : ' '))
    .replace(/ ?\ufdd0 ?/g, (edge) => (edge === EDGE ? '' : ' '))
    .trim();
}
